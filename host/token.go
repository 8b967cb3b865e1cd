package host

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"
	"strings"
)

// tokenKind is a token's prefix. It is signed too, so no token passes for another kind.
type tokenKind string

// The kinds of token, each with the numbers that it carries.
const (
	messageID      tokenKind = "msg_"  // message key
	messageHandle  tokenKind = "mh_"   // message key
	subscriptionID tokenKind = "sub_"  // handle
	ackToken       tokenKind = "ack_"  // handle, sequence
	pageToken      tokenKind = "page_" // handle, head, last message's number
	deliveryID     tokenKind = "dlv_"  // handle, message key
)

const signatureBytes = 16

// signer makes tokens that carry a few numbers and cannot be made or altered
// without the database's secret. They need no row, so reads write nothing.
// It is used only inside a transaction.
type signer struct{ mac hash.Hash }

func newSigner(secret []byte) *signer { return &signer{hmac.New(sha256.New, secret)} }

func (s *signer) sign(kind tokenKind, numbers ...int64) string {
	var body []byte
	for _, n := range numbers {
		body = binary.AppendVarint(body, n)
	}
	s.mac.Reset()
	s.mac.Write([]byte(kind))
	s.mac.Write(body)
	return string(kind) + base64.RawURLEncoding.EncodeToString(append(s.mac.Sum(nil)[:signatureBytes], body...))
}

// verify fills in the numbers of a token, and reports whether sign made it.
func (s *signer) verify(kind tokenKind, token string, numbers ...*int64) bool {
	raw, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, string(kind)))
	if err != nil || len(raw) < signatureBytes {
		return false
	}
	body := raw[signatureBytes:]
	claimed := make([]int64, len(numbers))
	for i := range numbers {
		n, size := binary.Varint(body)
		if size <= 0 {
			return false
		}
		claimed[i], *numbers[i] = n, n
		body = body[size:]
	}
	return hmac.Equal([]byte(token), []byte(s.sign(kind, claimed...)))
}
