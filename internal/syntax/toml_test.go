package syntax

import (
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
)

func TestTOMLIsWrittenAsItWasRead(t *testing.T) {
	const text = "[a.\"b c\"]\nlist = [1, 2.5, 'x\\y']\non = true\ntext = \"\"\"two\nlines\"\"\"\n[[a.tables]]\n"
	read, err := ParseTOML(diag.NewFile("f", text))
	if err != nil || !read.Get("a").Get("b c").Get("on").True() {
		t.Fatalf("%v: %s", err, read.JSON())
	}
	written := "a = " + read.Get("a").InlineTOML()
	if again, err := ParseTOML(diag.NewFile("f", written)); err != nil || !again.Equal(read) {
		t.Errorf("%v: %s", err, written)
	}
}
