package decode_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
)

// suiteGroup is one schema of the JSON Schema Test Suite, with its tests.
type suiteGroup struct {
	File        string
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Description string
		Data        json.RawMessage
		Valid       bool
	}
}

func readSuite(t *testing.T) []suiteGroup {
	dir := testenv.Unpack(t, "contracts/json-schema-suite/draft2020-12.tar.gz")
	var all []suiteGroup
	for _, file := range must(filepath.Glob(filepath.Join(dir, "tests/draft2020-12/*.json"))) {
		var groups []suiteGroup
		if err := json.Unmarshal(must(os.ReadFile(file)), &groups); err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			group.File = filepath.Base(file)
			all = append(all, group)
		}
	}
	return all
}

// suiteScore counts tests. The figures are in docs/contracts.md.
type suiteScore struct{ Right, ValidRejected, Remote, EmptyRoot int }

func TestJSONSchemaSuite(t *testing.T) {
	groups := readSuite(t)
	for options, want := range map[decode.Options]suiteScore{
		{Strict: true}:                {Right: 1149, ValidRejected: 35, Remote: 53, EmptyRoot: 62},
		{Strict: true, Lenient: true}: {Right: 1157, ValidRejected: 27, Remote: 53, EmptyRoot: 62},
	} {
		var got suiteScore
		for _, group := range groups {
			got.add(t, group, options)
		}
		if got != want {
			t.Errorf("%+v: got %+v, want %+v", options, got, want)
		}
	}
}

func (score *suiteScore) add(t *testing.T, group suiteGroup, options decode.Options) {
	source := schema.OnDisk("s.json")
	var decoder *decode.Decoder
	doc, err := schema.Load(source.Replaced(diag.NewFile("s.json", string(group.Schema))), schema.Options{})
	if err == nil {
		decoder, err = decode.New(doc, options)
	}
	switch {
	case errors.Is(err, decode.ErrNoSuchType):
		score.EmptyRoot += len(group.Tests)
		return
	case err != nil && (strings.Contains(err.Error(), "never fetched") || strings.Contains(err.Error(), "#/$schema")):
		score.Remote += len(group.Tests)
		return
	case err != nil:
		t.Errorf("%s: %s: %v", group.File, group.Description, err)
		return
	}
	for _, test := range group.Tests {
		faults := decoder.Check(string(test.Data))
		switch {
		case test.Valid == (len(faults) == 0):
			score.Right++
		case test.Valid:
			score.ValidRejected++
			t.Logf("lenient=%t %s: %s: %s: %+v", options.Lenient, group.File, group.Description, test.Description, faults[0])
		default:
			t.Errorf("%s: %s: accepted %s", group.File, group.Description, test.Description)
		}
	}
}
