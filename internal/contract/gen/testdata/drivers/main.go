// The driver reads lines of "CONTRACT TYPE HEX", and prints what the generated code makes of each stream.
package main

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"strings"

	"driver/shapes"
)

// codec is the generated functions for one type. Reflection calls them, as instantiating
// generic code for each of a thousand types would take the compiler minutes.
type codec struct {
	read           func(io.Reader, func([]byte) (reflect.Value, error)) iter.Seq2[reflect.Value, error]
	versionError   any // a pointer to fill
	decode, encode any
}

func call(function any, argument reflect.Value) (reflect.Value, error) {
	results := reflect.ValueOf(function).Call([]reflect.Value{argument})
	err, _ := results[1].Interface().(error)
	return results[0], err
}

func (c codec) verdict(stream []byte) string {
	decode := func(line []byte) (reflect.Value, error) { return call(c.decode, reflect.ValueOf(line)) }
	verdict := "accept"
	for message, err := range c.read(bytes.NewReader(stream), decode) {
		if errors.As(err, c.versionError) {
			return fmt.Sprintf("version %q", err)
		} else if err != nil {
			return fmt.Sprintf("reject %q", err)
		}
		line, err := call(c.encode, message)
		if err != nil {
			panic(err)
		}
		verdict += "\t" + string(line.Bytes())
	}
	return verdict
}

func produce() {
	line, err := shapes.EncodeReply(shapes.Reply{OkFalse: &shapes.ReplyOkFalse{}})
	if string(line) != `{"code":-1,"ok":false,"version":"2.1.0"}` {
		panic(fmt.Sprint("constants were not filled in: ", string(line), err))
	}
	eleven := int64(11)
	_, past := shapes.EncodeLimits(shapes.Limits{Count: &eleven})
	_, unset := shapes.EncodePet(shapes.Pet{})
	foreign := json.Unmarshal([]byte(`{"version":"3.0.0"}`), new(shapes.Hello))
	if past == nil || unset == nil || !errors.As(foreign, new(*shapes.VersionError)) {
		panic(fmt.Sprint("a fault got through: ", past, unset, foreign))
	}
	_, unknown := shapes.EncodeProtocol("novel")
	_, broken := shapes.EncodePresence(shapes.Presence{Anything: json.RawMessage(`{"a":1e999}`)})
	_, known := shapes.EncodeBlock(shapes.Block{Other: &shapes.BlockOther{Type: "text"}})
	ring := &shapes.Tree{}
	ring.Left = ring
	_, endless := shapes.EncodeTree(*ring)
	if unknown == nil || broken == nil || known == nil || endless == nil {
		panic(fmt.Sprint("a fault got through: ", unknown, broken, known, endless))
	}
	line, err = shapes.EncodePresence(shapes.Presence{Required: "<\u2028\xff\x01é", Anything: json.RawMessage("[\n1, \"a b\"]")})
	if string(line) != `{"anything":[1,"a b"],"nullable":null,"required":"\u003c\u2028\ufffd\u0001é"}` {
		panic(fmt.Sprint("not what encoding/json writes: ", string(line), err))
	}
}

func consume() {
	outcome, _ := shapes.DecodeOutcome([]byte(`{"tools":["a"]}`))
	block, _ := shapes.DecodeBlock([]byte(`{"type":"video"}`))
	known, _ := shapes.DecodeMode([]byte(`"fast"`))
	whole, _ := shapes.DecodeMode([]byte(`5`))
	if outcome.Tools == nil || block.Other.Type != "video" || *known.Known != shapes.ModeKnownFast || whole.Integer == nil {
		panic(fmt.Sprint("the wrong variant won: ", outcome, block, known, whole))
	}
}

func main() {
	produce()
	consume()
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		words := strings.Split(lines.Text(), " ")
		stream, _ := hex.DecodeString(words[2])
		fmt.Println(table[words[0]+" "+words[1]].verdict(stream))
	}
}
