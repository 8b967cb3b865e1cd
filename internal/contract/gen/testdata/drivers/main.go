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
	"strings"

	"driver/shapes"
)

func run[V error, T any](read func(io.Reader, func([]byte) (T, error)) iter.Seq2[T, error], decode func([]byte) (T, error), encode func(T) ([]byte, error)) func([]byte) string {
	return func(stream []byte) string {
		verdict := "accept"
		for message, err := range read(bytes.NewReader(stream), decode) {
			if errors.As(err, new(V)) {
				return fmt.Sprintf("version %q", err)
			} else if err != nil {
				return fmt.Sprintf("reject %q", err)
			}
			line, err := encode(message)
			if err != nil {
				panic(err)
			}
			verdict += "\t" + string(line)
		}
		return verdict
	}
}

func produce() {
	line, err := shapes.EncodeReply(shapes.Reply{Object2: &shapes.ReplyObject2{}})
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
}

func main() {
	produce()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Split(lines.Text(), " ")
		stream, _ := hex.DecodeString(words[2])
		fmt.Println(table[words[0]+" "+words[1]](stream))
	}
}
