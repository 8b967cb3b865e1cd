package wire

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host/clowder"
)

// The JSON-RPC error codes.
const (
	codeHandshake      = -32090
	codeDelivery       = -32091
	codeDomain         = -32092
	codeDeadline       = -32093
	codeSnapshot       = -32094
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
	codeInternal       = -32603
)

// A Fault is a JSON-RPC error. The protocol fixes its message.
type Fault struct {
	Code    int        `json:"code"`
	Message string     `json:"message"`
	Data    *faultData `json:"data,omitzero"`
	// Why is for the developer. It is not sent.
	Why string `json:"-"`
}

type faultData struct {
	Reason string       `json:"reason,omitzero"`
	Code   clowder.Code `json:"code,omitzero"`
}

func fault(code int, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fixedMessage(code), Why: fmt.Sprintf(format, args...)}
}

func (f *Fault) with(data faultData) *Fault {
	f.Data = &data
	return f
}

// Refusal returns the messaging code of a domain error, and "" for any other fault.
func (f *Fault) Refusal() clowder.Code {
	if f.Data == nil {
		return ""
	}
	return f.Data.Code
}

func (f *Fault) Error() string {
	text := fmt.Sprintf("%s (%d)", f.Message, f.Code)
	if f.Data != nil && *f.Data != (faultData{}) {
		text = f.Data.Reason + string(f.Data.Code)
	}
	if f.Why != "" {
		text += ": " + f.Why
	}
	return text
}

func fixedMessage(code int) string {
	switch code {
	case codeHandshake:
		return "handshake rejected"
	case codeDelivery:
		return "delivery rejected"
	case codeDomain:
		return "domain error"
	case codeDeadline:
		return "deadline expired"
	case codeSnapshot:
		return "snapshot unavailable"
	case codeParse:
		return "Parse error"
	case codeInvalidRequest:
		return "Invalid Request"
	case codeNoMethod:
		return "Method not found"
	case codeInvalidParams:
		return "Invalid params"
	case codeInternal:
		return "Internal error"
	}
	return ""
}

// readFault returns nil unless value is an error with which a plugin may answer the host.
func readFault(value []byte) *Fault {
	var f Fault
	wellFormed := json.Unmarshal(value, &f, json.RejectUnknownMembers(true)) == nil && f.Message != "" && f.Message == fixedMessage(f.Code)
	members := objectOf(value)
	data := objectOf(members["data"])
	valid := members["data"] == nil
	switch f.Code {
	case codeDelivery:
		reasons := []string{"UNSUPPORTED_PAYLOAD", "NO_HANDLER", "PLUGIN_BUSY", "PLUGIN_INTERNAL"}
		valid = len(data) == 1 && slices.Contains(reasons, data.text("reason"))
	case codeDeadline:
		valid = data != nil && len(data) == 0
	case codeHandshake, codeDomain, codeSnapshot:
		valid = false
	}
	if !wellFormed || !valid {
		return nil
	}
	return &f
}
