package differential

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A sample is the files and links of one case, by their paths in the plugin.
type sample struct {
	files, links map[string]string
}

func generate(seed uint64, number int) sample {
	g := generator{rand.New(rand.NewPCG(seed, uint64(number))), fmt.Sprintf("c%04d", number)}
	s := sample{map[string]string{}, map[string]string{}}
	switch n := g.IntN(20); {
	case n < 11:
		g.skill(s)
	case n < 15:
		g.command(s, number/perPlugin%4 == 3)
	default:
		g.place(s, g.promptPath("agents", ".md"), g.document(g.agentKey))
	}
	return s
}

func (g generator) skill(s sample) {
	dir, file := "skills/"+g.id, "SKILL.md"
	switch text := g.document(g.skillKey); g.IntN(40) {
	case 0, 1:
		dir = "skills/" + g.pick("group/", "a/b/", "a/b/c/d/", "a/b/c/d/e/f/", ".hidden/", "node_modules/") + g.id
	case 2, 3:
		dir = "skills/" + g.pick(".", "_", "My ", "UP", "é", "a.b-", "😀") + g.id
	case 4:
		file = g.pick("skill.md", "Skill.md", "SKILL.MD", "README.md")
	case 5:
		s.files[dir+g.pick("/inner-", "/examples/inner-")+g.id+"/SKILL.md"] = "---\nname: inner-" + g.id + "\ndescription: Lies inside another.\n---\n"
	case 6:
		s.files[dir+"/agents/openai.yaml"] = "policy:\n  allow_implicit_invocation: " + g.pick("false", "false", "true", `"false"`, "no") + "\n"
	case 7:
		s.files["commands/"+g.id+".md"] = "---\ndescription: Has a skill's name.\n---\nDo it.\n"
	case 8:
		s.files["store/"+g.id+"/SKILL.md"], s.links[dir] = text, "../store/"+g.id
		return
	}
	g.place(s, dir+"/"+file, g.document(g.skillKey))
}

// command mostly keeps to UTF-8, since one file that does not costs Codex all of a plugin's commands.
func (g generator) command(s sample, anyEncoding bool) {
	text := g.document(g.skillKey)
	for !anyEncoding && !utf8.ValidString(text) {
		text = g.document(g.skillKey)
	}
	g.place(s, g.promptPath("commands", ".md"), text)
	if g.chance(40) {
		description := g.pick("", "description = 3\n", "description = "+strconv.Quote(g.sentence())+"\n", "description = '"+g.sentence()+"'\n")
		prompt := g.pick(`prompt = "Do it."`, `prompt = "Do it."`, "prompt = '''\nDo {{args}}.\n'''", `prompt = ""`, "prompt = 3", `Prompt = "Do it."`, "prompt = Do it.")
		g.place(s, g.promptPath("commands", ".toml"), g.encode(description+prompt+"\n"))
	}
}

func (g generator) promptPath(folder, ending string) string {
	if g.chance(85) {
		return folder + "/" + g.id + ending
	}
	return folder + "/" + fmt.Sprintf(g.pick("sub/%s", "a/b/%s", ".%s", "_%s", "My %s", "UP%s", "é%s", "%s.agent", "%s.v2", "a_b-%s"), g.id) + ending
}

// place adds a file, now and then behind a symbolic link.
func (g generator) place(s sample, file, text string) {
	if g.chance(3) {
		stored := "store/" + g.id + path.Ext(file)
		s.links[file] = strings.Repeat("../", strings.Count(file, "/")) + stored
		file = stored
	}
	s.files[file] = text
}

func (g generator) document(otherKey func() string) string {
	entries := slices.Concat(g.name(), g.description())
	for g.chance(35) {
		entries = append(entries, otherKey())
	}
	if g.chance(8) {
		entries = append(entries, g.pick("# a comment", "", "  # note: indented", "\t", "stray text", "...", "- item", "? odd", "%YAML 1.2"))
	}
	if g.chance(30) {
		g.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	}
	block := strings.Join(entries, "\n") + "\n"
	if g.chance(2) {
		block = "  " + strings.ReplaceAll(strings.TrimSuffix(block, "\n"), "\n", "\n  ") + "\n"
	}
	opening, closing := "---\n", "---\n"
	switch g.IntN(30) {
	case 0:
		opening = g.pick("--- \n", "---\t\n", "\n---\n", " ---\n", "----\n", "---yaml\n", "--- # note\n", "<!-- note -->\n---\n", "---\n\n", "")
	case 1:
		closing = g.pick("--- \n", "---\t\n", "----\n", "---oops\n", " ---\n", "...\n", "--- # note\n", "\n---\n", "")
	case 2:
		opening, block, closing = g.pick("", "---\n---\n", "---\n\n---\n"), "", ""
	}
	return g.encode(opening + block + closing + g.body())
}

func (g generator) name() []string {
	if g.chance(80) {
		return []string{"name: " + g.id}
	}
	if g.chance(20) {
		return nil
	}
	if g.chance(10) { // a number, which must still be unique
		return []string{"name: 1" + g.id[1:] + g.pick("", ".0")}
	}
	return []string{"name: " + strings.ReplaceAll(g.pick(
		"other-@", `"@"`, "'@'", `" @ "`, "My @", "My  @", "UP@", "a_b.@", "a:@", "a/@", "é@", "-@", "@-", "a--@", "_@", ".@", "@ # note", "[@]", "@\nname: again-@", ">\n  @", "# @",
		strings.Repeat("n", 59)+"@", strings.Repeat("n", 60)+"@", strings.Repeat("é", 59)+"@",
	), "@", g.id)}
}

func (g generator) description() []string {
	switch value := g.scalar(); g.IntN(40) {
	case 0, 1:
		return nil
	case 2:
		return []string{g.pick("Description: ", "description:", "description : ", "description:\t", `"description": `, "description:    ") + value}
	case 3:
		return []string{"description: " + g.sentence(), "description: " + value}
	case 4:
		return []string{g.pick("model: &text ", "license: &text ") + value + "\ndescription: " + g.pick("*text", "*text", "*other")}
	case 5:
		return []string{g.pick("<<: {description: Merged in.}", "base: &base\n  description: Merged in.\n<<: *base")}
	default:
		return []string{"description: " + value}
	}
}

func (g generator) flag() string {
	return g.pick("true", "true", "true", "false", "false", "True", "TRUE", `"true"`, `"false"`, "yes", "no", "on", "1", "0", "maybe", "", "true # note", "[true]")
}

func (g generator) skillKey() string {
	switch g.IntN(12) {
	case 0, 1:
		return "disable-model-invocation: " + g.flag()
	case 2:
		return "user-invocable: " + g.flag()
	case 3:
		return "when_to_use: " + g.scalar()
	case 4:
		return "argument-hint: " + g.pick("[file]", "[a] [b]", "<file>", `"[file]"`, "[a|b] <c>", "3", "")
	case 5:
		return "allowed-tools: " + g.pick("Read Grep", "Read, Bash(git log:*)", "[Read, Grep]", "\n  - Read", "\n\t- Read", "3", "[3]", "*", "", "{a: b}")
	case 6:
		return "metadata: " + g.pick("text", "", "[a]", "{a: 1}", "\n  author: me", "\n  a: 1\n  a: 2", "\n  note: a: b", "\n  description: Nested.", "\n  short-description: "+g.typed(), "\n\tauthor: me")
	case 7:
		return g.pick("license", "version", "compatibility", "x-2", "model") + ": " + g.scalar()
	case 8:
		return g.pick("license", "paths", "tags") + ": " + g.typed()
	default:
		return g.pick("license: MIT", "version: 1.0", "paths: src/**", "paths: **/*.go", "context: fork", "model: sonnet")
	}
}

func (g generator) agentKey() string {
	switch g.IntN(8) {
	case 0, 1:
		return "tools: " + g.pick("Read, Grep", "[Read]", "[read_file, glob]", "\n  - read_file", "[]", `["*"]`, "*", "[mcp_a_b]", "[mcp__a__b]", "read_file", "3", "[3]", "")
	case 2:
		return "model: " + g.pick("inherit", "sonnet", "gemini-2.5-pro", "3", "", "[a]")
	case 3:
		return g.pick("max_turns", "timeout_mins", "temperature") + ": " + g.pick("5", "5", "0", "-1", "0.5", `"5"`)
	case 4:
		return g.pick("disable-model-invocation", "user-invocable", "infer") + ": " + g.flag()
	case 5:
		return "display_name: " + g.scalar()
	default:
		return g.pick("color: red", "kind: local", "kind: other", "mcp_servers: 3", "when_to_use: At need.", "when-to-use: At need.")
	}
}

func (g generator) body() string {
	if g.chance(75) {
		return "Do the work.\n"
	}
	return g.pick(
		"", "\n", "\n# Title\n\nDo the work.\n", "#Title\n", "## "+g.sentence()+"\nMore.\n", g.sentence()+"\n"+g.sentence()+"\n", "Above.\n\n---\n\nBelow.\n", "```sh\nls\n```\n",
		"Use $ARGUMENTS.\n", "Use $1.\n", "Costs $5.\n", "Read @notes.md now.\n", "Mail a@example.com.\n", "Fill {{this}} in.\n", g.long()+"\n", strings.Repeat("A line.\n", 400+g.IntN(200)),
	)
}

// encode saves a text as one editor or another would.
func (g generator) encode(text string) string {
	switch g.IntN(50) {
	case 0, 1, 2, 3:
		return strings.ReplaceAll(text, "\n", "\r\n")
	case 4, 5:
		return "\uFEFF" + strings.ReplaceAll(text, "\n", g.pick("\n", "\r\n"))
	case 6:
		return strings.Replace(text, "\n", g.pick("\r", "\r\n"), g.IntN(4)-1)
	case 7:
		return strings.Replace(text, g.pick("s ", "the", "work"), g.pick("\xe9 ", "\x93", "\xe2\x80"), 1)
	case 8:
		bigEndian, out := g.chance(30), []byte{}
		for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
			if bigEndian {
				unit = unit<<8 | unit>>8
			}
			out = append(out, byte(unit), byte(unit>>8))
		}
		return string(out)
	case 9:
		return strings.TrimSuffix(text, "\n")
	}
	return text
}
