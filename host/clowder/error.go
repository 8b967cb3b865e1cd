package clowder

// Code is the contract's reason for a refusal. It is also an error, so that
// errors.Is(err, clowder.ErrPermission) tests an [*Error] for its code.
type Code string

// The contract's error codes.
const (
	ErrValidation Code = "VALIDATION"
	ErrPermission Code = "PERMISSION"
	ErrNotFound   Code = "NOT_FOUND"
	ErrConflict   Code = "CONFLICT"
	ErrInFlight   Code = "RETRYABLE_INFLIGHT"
	ErrStale      Code = "STALE_CURSOR"
)

func (c Code) Error() string { return string(c) }

// Error is a refusal. A refused operation has changed nothing.
type Error struct {
	Code Code `json:"code"`
	// Reason is for a developer to read. The wire carries only the code.
	Reason string `json:"reason,omitzero"`
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Reason }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }
