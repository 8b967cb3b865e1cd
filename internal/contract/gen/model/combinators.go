package model

import "fmt"

// Combinators is how one language spells the runtime functions that read parsed JSON, or those that write it.
// Each string is a format with a verb for the inner function; Checked has a second for the checks.
type Combinators struct {
	Array, Map, Nullable, Checked string
	Named                         func(*Decl) string
	Scalar                        func(Kind) (name, reader string)
	Check                         func(Check) string
}

// Expression returns an expression for the function that handles t.
func (c Combinators) Expression(t Type) string {
	var read string
	switch t.Kind {
	case Named:
		read = c.Named(t.Decl)
	case Array:
		read = fmt.Sprintf(c.Array, c.Expression(*t.Elem))
	case Map:
		read = fmt.Sprintf(c.Map, c.Expression(*t.Elem))
	default:
		_, read = c.Scalar(t.Kind)
	}
	if len(t.Checks) > 0 {
		read = fmt.Sprintf(c.Checked, read, Join(t.Checks, ", ", c.Check))
	}
	if t.Nullable {
		read = fmt.Sprintf(c.Nullable, read)
	}
	return read
}

// Arguments returns what a check is given, separated by commas: its bound, its values or its inner checks.
func (c Check) Arguments(literal func(Literal) string, check func(Check) string) string {
	return c.Number + Join(c.Values, ", ", literal) + Join(c.Names, ", ", check)
}
