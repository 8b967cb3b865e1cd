package readprompt

import (
	"math"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// JSString is JavaScript's String(value), but empty for null.
func JSString(v *syntax.Value) string {
	switch v.Type() {
	case syntax.Number:
		return jsNumber(v)
	case syntax.Object:
		return "[object Object]"
	case syntax.Array:
		items := make([]string, len(v.Items))
		for i, item := range v.Items {
			items[i] = JSString(item)
		}
		return strings.Join(items, ",")
	}
	return v.Scalar()
}

func jsNumber(v *syntax.Value) string {
	n, finite := v.Float()
	switch size := math.Abs(n); {
	case !finite && strings.EqualFold(v.Text, ".nan"):
		return "NaN"
	case !finite && v.Text[0] == '-':
		return "-Infinity"
	case !finite:
		return "Infinity"
	case n == 0:
		return "0"
	case size >= 1e21 || size < 1e-6:
		return strings.Replace(strconv.FormatFloat(n, 'e', -1, 64), "e-0", "e-", 1)
	}
	return syntax.NewNumber(n).Text
}
