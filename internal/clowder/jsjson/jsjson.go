// Package jsjson prints JSON as JavaScript's JSON.stringify does. Clowder
// defines both a payload's size and a canonical frame in those terms.
package jsjson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxDepth = 128
	// notIndex ranks after every array index, of which the last is 2^32-2.
	notIndex = math.MaxUint32
)

// Canonical returns JSON.stringify(JSON.parse(src)). It refuses what that
// would change in meaning or could not encode: a repeated key, a lone
// surrogate and invalid UTF-8. It also refuses more than 128 levels.
func Canonical(src []byte) ([]byte, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(src))
	out, err := appendValue(make([]byte, 0, len(src)), dec)
	if err != nil {
		return nil, err
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	return out, nil
}

func appendValue(out []byte, dec *jsontext.Decoder) ([]byte, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if dec.StackDepth() > maxDepth {
		return nil, fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
	}
	switch token.Kind() {
	case '{':
		return appendObject(out, dec)
	case '[':
		return appendArray(out, dec)
	case '"':
		return jsontext.AppendQuote(out, token.String())
	case '0':
		return appendNumber(out, token.String()), nil
	default:
		return append(out, token.String()...), nil
	}
}

func appendNumber(out []byte, literal string) []byte {
	number, err := strconv.ParseFloat(literal, 64)
	switch {
	case err != nil: // out of range: Infinity in JavaScript
		return append(out, "null"...)
	case number == 0: // negative zero too
		return append(out, '0')
	}
	return jsontext.AppendFloat(out, number, 64)
}

func appendArray(out []byte, dec *jsontext.Decoder) (_ []byte, err error) {
	out = append(out, '[')
	for first := true; dec.PeekKind() != ']'; first = false {
		if !first {
			out = append(out, ',')
		}
		if out, err = appendValue(out, dec); err != nil {
			return nil, err
		}
	}
	_, err = dec.ReadToken()
	return append(out, ']'), err
}

// member is where one "key":value pair lies in the printed object.
type member struct {
	rank       uint64
	start, end int
}

func appendObject(out []byte, dec *jsontext.Decoder) (_ []byte, err error) {
	out = append(out, '{')
	body := len(out)
	members := make([]member, 0, 8)
	for dec.PeekKind() != '}' {
		if len(members) > 0 {
			out = append(out, ',')
		}
		start := len(out)
		if out, err = appendValue(out, dec); err != nil {
			return nil, err
		}
		rank := rankOf(out[start+1 : len(out)-1])
		if out, err = appendValue(append(out, ':'), dec); err != nil {
			return nil, err
		}
		members = append(members, member{rank, start - body, len(out) - body})
	}
	if !slices.IsSortedFunc(members, byRank) {
		slices.SortStableFunc(members, byRank)
		printed := bytes.Clone(out[body:])
		out = out[:body]
		for i, m := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(out, printed[m.start:m.end]...)
		}
	}
	_, err = dec.ReadToken()
	return append(out, '}'), err
}

func byRank(a, b member) int { return cmp.Compare(a.rank, b.rank) }

// rankOf orders keys as JavaScript does: array indexes first, rising.
func rankOf(key []byte) uint64 {
	if len(key) == 0 || key[0] < '0' || key[0] > '9' || key[0] == '0' && len(key) > 1 {
		return notIndex
	}
	index, err := strconv.ParseUint(string(key), 10, 32)
	if err != nil {
		return notIndex
	}
	return index
}
