package jsjson

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

var printed = [][2]string{
	{` { "b" : [ 1 , true , null ] , "a" : { } } `, `{"b":[1,true,null],"a":{}}`},
	{`"\u003c\u0026\u2028\/\u00e9\ud83d\ude00\u007f"`, "\"<&\u2028/é😀\x7f\""},
	{`"\u0008\u000C\u000a\u001F\"\\"`, `"\b\f\n\u001f\"\\"`},
	{`[1.0,-0,1e2,1E21,1e20,0.000001,1e-7,1e400,1e-400,9007199254740993]`, `[1,0,100,1e+21,100000000000000000000,0.000001,1e-7,null,0,9007199254740992]`},
	{`{"b":1,"10":{"z":0,"1":0},"02":3,"2":4,"-1":5,"4294967295":6,"4294967294":7,"":8}`, `{"2":4,"10":{"1":0,"z":0},"4294967294":7,"b":1,"02":3,"-1":5,"4294967295":6,"":8}`},
}

func TestCanonical(t *testing.T) {
	for _, c := range printed {
		if got, err := Canonical([]byte(c[0])); err != nil || string(got) != c[1] {
			t.Errorf("%s: got %s, %v; want %s", c[0], got, err, c[1])
		}
	}
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	if _, err := Canonical([]byte(nested(128))); err != nil {
		t.Errorf("128 levels: %v", err)
	}
	for _, bad := range []string{``, `{`, `[1,]`, `{"a":1,"a":2}`, `"\ud800"`, "\"\xff\"", `1 2`, "\ufeff{}", nested(129)} {
		if got, err := Canonical([]byte(bad)); err == nil {
			t.Errorf("%q: got %s, want an error", bad, got)
		}
	}
}

func TestNodeAgrees(t *testing.T) {
	args := []string{"-e", "for (const s of process.argv.slice(1)) console.log(JSON.stringify(JSON.parse(s)))"}
	var want string
	for _, c := range printed {
		args, want = append(args, c[0]), want+c[1]+"\n"
	}
	got, err := exec.CommandContext(t.Context(), testenv.Tool(t, "node"), args...).Output()
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzCanonical(f *testing.F) {
	for _, c := range printed {
		f.Add([]byte(c[0]))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		once, err := Canonical(src)
		if err != nil {
			return
		}
		if twice, err := Canonical(once); err != nil || !bytes.Equal(once, twice) || !json.Valid(src) {
			t.Errorf("%q gave %q and then %q, %v", src, once, twice, err)
		}
	})
}
