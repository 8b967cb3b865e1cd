package syntax

import (
	"slices"
	"strconv"
)

// NewString returns a string value.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewBool returns a boolean value.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNumber returns a number value.
func NewNumber(n float64) *Value {
	return &Value{Kind: Number, Text: strconv.FormatFloat(n, 'f', -1, 64)}
}

// NewArray returns a list.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewStrings returns a list of strings.
func NewStrings(texts ...string) *Value {
	list := NewArray()
	for _, text := range texts {
		list.Append(NewString(text))
	}
	return list
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

// Append adds an item to a list.
func (v *Value) Append(item *Value) *Value {
	v.Items = append(v.Items, item)
	return v
}

// Set adds or replaces a key. A nil value changes nothing.
func (v *Value) Set(key string, value *Value) *Value {
	if value == nil {
		return v
	}
	if m := v.Member(key); m != nil {
		m.Value = value
	} else {
		v.Members = append(v.Members, Member{Key: key, Value: value})
	}
	return v
}

// Add is Set without the search for the key, which is too slow in a long loop. Clone removes any repeats.
func (v *Value) Add(key string, value *Value) *Value {
	if value != nil {
		v.Members = append(v.Members, Member{Key: key, Value: value})
	}
	return v
}

// SetString is Set for text. Empty text changes nothing.
func (v *Value) SetString(key, text string) *Value {
	if text == "" {
		return v
	}
	return v.Set(key, NewString(text))
}

// Delete removes keys from an object.
func (v *Value) Delete(keys ...string) *Value {
	v.Members = slices.DeleteFunc(v.Members, func(m Member) bool { return slices.Contains(keys, m.Key) })
	return v
}

// Clone returns an object with the same members, each key once, that may be
// changed. The members' values are still shared. Any other kind gives an empty object.
func (v *Value) Clone() *Value {
	clone := &Value{Kind: Object, Span: v.At(), Members: make([]Member, 0, len(v.Fields())+1)}
	index := make(map[string]int, 8)
	for _, m := range v.Fields() {
		if i, seen := index[m.Key]; seen {
			clone.Members[i] = m
			continue
		}
		index[m.Key] = len(clone.Members)
		clone.Members = append(clone.Members, m)
	}
	return clone
}

// Pick returns a new object with those of the keys that v has, in the order given.
func (v *Value) Pick(keys ...string) *Value {
	picked := NewObject()
	for _, key := range keys {
		if m := v.Member(key); m != nil {
			picked.Members = append(picked.Members, *m)
		}
	}
	return picked
}

// OrNil returns nil for an empty object or list, so that Set leaves it out.
func (v *Value) OrNil() *Value {
	if v.Is(Object, Array) && len(v.Members)+len(v.Items) == 0 {
		return nil
	}
	return v
}

// Merge lays over on base, changing neither: objects merge key by key, and
// anything else is replaced.
func Merge(base, over *Value) *Value {
	switch {
	case over == nil:
		return base
	case !base.Is(Object) || !over.Is(Object):
		return over
	}
	merged := base.Clone()
	index := make(map[string]int, len(merged.Members))
	for i, m := range merged.Members {
		index[m.Key] = i
	}
	for _, m := range over.Members {
		if i, held := index[m.Key]; held {
			merged.Members[i] = Member{m.Key, m.KeySpan, Merge(merged.Members[i].Value, m.Value)}
		} else {
			index[m.Key] = len(merged.Members)
			merged.Members = append(merged.Members, m)
		}
	}
	return merged
}
