package wire

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/host/clowder"
)

// Identity is what a plugin must claim in its hello.
type Identity struct {
	PluginID        string `json:"pluginId"`
	PackageDigest   string `json:"packageDigest"`
	ContractVersion string `json:"contractVersion"`
	WireVersion     string `json:"wireVersion"`
}

// Environment returns all the variables that a plugin is started with.
func (id Identity) Environment() []string {
	return []string{
		"CLOWDER_PLUGIN_ID=" + id.PluginID,
		"CLOWDER_PACKAGE_DIGEST=" + id.PackageDigest,
		"CLOWDER_CONTRACT_VERSION=" + id.ContractVersion,
		"CLOWDER_WIRE_VERSION=" + id.WireVersion,
	}
}

func (id Identity) wellFormed() bool {
	for _, text := range []string{id.PluginID, id.ContractVersion, id.WireVersion} {
		if text == "" || utf8.RuneCountInString(text) > 256 {
			return false
		}
	}
	const digestLength = len("sha512-") + 88 // 64 bytes in base64
	return len(id.PackageDigest) == digestLength && strings.HasPrefix(id.PackageDigest, "sha512-")
}

// Grants is what a plugin is told that it holds.
type Grants struct {
	Revision  int64                `json:"grantRevision"`
	Effective []clowder.Capability `json:"effectiveGrants"`
}

type binding struct {
	Identity
	Instance string `json:"pluginInstanceId"`
	Session  string `json:"brokerSessionId"`
	Grants
	Nonce string `json:"bindingNonce"`
}

// handshake is how far a plugin has come: hello gives a nonce, and ready returns it.
type handshake struct {
	nonce string
	done  bool
}

func rejected(reason, format string, args ...any) *Fault {
	return fault(codeHandshake, format, args...).with(faultData{Reason: reason})
}

func (s *Session) greet(ctx context.Context, in incoming) ([]byte, *Fault) {
	input := objectOf(in.input)
	for _, key := range []string{"pluginInstanceId", "brokerSessionId", "grantRevision", "effectiveGrants"} {
		if input[key] != nil {
			return nil, rejected("AUTHORITY_VIOLATION", "%s is for the host to say", key)
		}
	}
	switch {
	case time.Now().UnixMilli() > in.deadline:
		return nil, rejected("DEADLINE_EXPIRED", "the request's deadline had passed")
	case s.handshake.done, in.method == methodHello && s.handshake.nonce != "":
		return nil, rejected("BINDING_REPLAY", "%s may be sent only once", in.method)
	case in.method == methodHello:
		return s.hello(ctx, in)
	case !input.hasExactly("bindingNonce") || input.text("bindingNonce") == "":
		return nil, rejected("MALFORMED_HELLO", "ready takes exactly the string bindingNonce")
	case input.text("bindingNonce") != s.handshake.nonce:
		return nil, rejected("BINDING_REPLAY", "the nonce is not one that hello returned")
	}
	s.handshake.done = true
	return []byte("null"), nil
}

func (s *Session) hello(ctx context.Context, in incoming) ([]byte, *Fault) {
	var claimed Identity
	want := s.config.Identity
	switch {
	case json.Unmarshal(in.input, &claimed, json.RejectUnknownMembers(true)) != nil || !claimed.wellFormed():
		return nil, rejected("MALFORMED_HELLO",
			"hello takes exactly pluginId, packageDigest, contractVersion and wireVersion, from the CLOWDER_ variables")
	case claimed.PluginID != want.PluginID || claimed.PackageDigest != want.PackageDigest:
		return nil, rejected("PACKAGE_MISMATCH", "pluginId and packageDigest must be those of the CLOWDER_ variables")
	case semver.MajorMinor("v"+claimed.ContractVersion) != "v0.1":
		return nil, rejected("CONTRACT_INCOMPATIBLE", "this host speaks contract 0.1, and the plugin %q", claimed.ContractVersion)
	case claimed.WireVersion != want.WireVersion:
		return nil, rejected("WIRE_INCOMPATIBLE", "this host speaks wire %s, and the plugin %q", want.WireVersion, claimed.WireVersion)
	}
	grants, err := s.config.Grants(ctx)
	if err != nil {
		return nil, fault(codeInternal, "%v", err)
	}
	s.handshake.nonce = rand.Text()
	result, err := json.Marshal(binding{claimed, s.config.Instance, rand.Text(), grants, s.handshake.nonce})
	if err != nil {
		return nil, fault(codeInternal, "%v", err)
	}
	return result, nil
}
