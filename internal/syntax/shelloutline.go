package syntax

import (
	"regexp"
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// A ShellOutline is the commands of a line, as far as a permission rule can tell them.
type ShellOutline struct {
	Commands [][]string // the words of each, at any depth. A $ stands for a part that is not known
	Last     []string   // the words of the command that ends the line, if that is a simple one
	Expands  bool       // an argument comes from a variable or from a command's output
	Opaque   bool       // it has a construct, such as a function, for which a rule rules nothing out

	line  string
	nests bool // it has a subshell, a loop or a branch
}

// A longer line has data in it, and is opaque.
const maxOutlineSize = 10_000

// OutlineShell finds the commands in a line of Bash.
func OutlineShell(line string) ShellOutline {
	if len(line) > maxOutlineSize {
		return ShellOutline{Opaque: true}
	}
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return ShellOutline{Opaque: true}
	}
	o := ShellOutline{line: line}
	o.addList(file.Stmts)
	o.Opaque = o.Opaque || o.Expands && o.nests
	return o
}

func (o *ShellOutline) addList(statements []*shell.Stmt) {
	for _, statement := range statements {
		o.addStatement(statement, false)
	}
}

// addStatement adds a statement, which is chained if it follows && or ||.
func (o *ShellOutline) addStatement(statement *shell.Stmt, chained bool) {
	_, isSimple := statement.Cmd.(*shell.CallExpr)
	for _, redirect := range statement.Redirs {
		isHeredoc := redirect.Op == shell.Hdoc || redirect.Op == shell.DashHdoc
		if isHeredoc {
			o.Opaque = o.Opaque || !o.isPlainHeredoc(redirect) || chained && len(statement.Redirs) > 1
		} else {
			o.word(redirect.Word.Parts, true, false)
			o.Opaque = o.Opaque || !isSimple || o.line[redirect.Word.Pos().Offset()] == '$'
		}
	}
	switch command := statement.Cmd.(type) {
	case *shell.CallExpr:
		o.addCall(command)
	case *shell.BinaryCmd:
		o.addStatement(command.X, chained)
		o.addStatement(command.Y, command.Op == shell.AndStmt || command.Op == shell.OrStmt)
	default:
		o.addCompound(command)
		o.Last = nil
	}
	if statement.Negated {
		o.Last = nil
	}
}

// isPlainHeredoc reports whether a heredoc has a quoted delimiter that ends its line, and no text that could mislead.
func (o *ShellOutline) isPlainHeredoc(redirect *shell.Redirect) bool {
	delimiter := regexp.MustCompile(`^(?:'[^'\n]+'|"[^"\n]+"|\\\w+)[ \t]*\n`)
	misleading := regexp.MustCompile(`\\[ \t]|\{["']`)
	return delimiter.MatchString(o.line[redirect.Word.Pos().Offset():]) && !misleading.MatchString(heredocText(redirect))
}

func heredocText(redirect *shell.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	return strings.TrimSuffix(redirect.Hdoc.Lit(), "\n")
}

func (o *ShellOutline) addCall(call *shell.CallExpr) {
	o.addAssignments(call.Assigns, false)
	var words []string
	for _, argument := range call.Args {
		words = append(words, o.word(argument.Parts, true, false))
	}
	if words != nil {
		o.Commands = append(o.Commands, words)
	}
	o.Last = words
}

func (o *ShellOutline) addAssignments(assignments []*shell.Assign, areArguments bool) {
	for _, assignment := range assignments {
		o.Opaque = o.Opaque || assignment.Array != nil
		if assignment.Value != nil {
			o.word(assignment.Value.Parts, areArguments, false)
		}
	}
}

func (o *ShellOutline) addCompound(command shell.Command) {
	switch command := command.(type) {
	case nil:
	case *shell.Subshell:
		o.nests = true
		o.addList(command.Stmts)
	case *shell.IfClause:
		o.nests = true
		for branch := command; branch != nil; branch = branch.Else {
			o.addList(slices.Concat(branch.Cond, branch.Then))
		}
	case *shell.WhileClause:
		o.nests = true
		o.addList(slices.Concat(command.Cond, command.Do))
	case *shell.ForClause:
		o.addLoop(command)
	case *shell.TimeClause:
		o.addSpelled(command)
		if command.Stmt != nil {
			o.addStatement(command.Stmt, false)
		}
		o.Opaque = o.Opaque || o.Last == nil
	case *shell.DeclClause:
		o.addSpelled(command)
		o.addAssignments(command.Args, true)
	case *shell.TestClause:
		o.addSpelled(command)
		shell.Walk(command, func(node shell.Node) bool {
			word, isWord := node.(*shell.Word)
			if isWord {
				o.word(word.Parts, true, false)
			}
			return !isWord
		})
	default:
		o.Opaque = true
	}
}

// addSpelled adds a command that is part of the shell's grammar, such as export, as it is written.
func (o *ShellOutline) addSpelled(command shell.Command) {
	o.Commands = append(o.Commands, strings.Fields(o.line[command.Pos().Offset():command.End().Offset()]))
}

func (o *ShellOutline) addLoop(loop *shell.ForClause) {
	list, overWords := loop.Loop.(*shell.WordIter)
	if !overWords || loop.Select {
		o.Opaque = true
		return
	}
	o.nests = true
	for _, item := range list.Items {
		o.word(item.Parts, false, false)
	}
	o.addList(loop.Do)
}

// word returns a word without its quotes, and adds the commands inside it.
func (o *ShellOutline) word(parts []shell.WordPart, isArgument, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *shell.Lit:
			text.WriteString(o.literal(part.Value, quoted))
		case *shell.SglQuoted:
			o.Opaque = o.Opaque || part.Dollar
			text.WriteString(part.Value)
		case *shell.DblQuoted:
			text.WriteString(o.word(part.Parts, isArgument, true))
		case *shell.ParamExp:
			o.Expands, o.Opaque = true, o.Opaque || !part.Short
			text.WriteString("$")
		case *shell.CmdSubst:
			text.WriteString(o.substitution(part, isArgument, quoted))
		default:
			o.Opaque = true
		}
	}
	return text.String()
}

func (o *ShellOutline) literal(text string, quoted bool) string {
	if quoted {
		return unescapeShell(text, inDoubleQuotes)
	}
	_, afterBrace, _ := strings.Cut(text, "{")
	inBraces := afterBrace[:max(strings.LastIndex(afterBrace, "}"), 0)]
	o.Opaque = o.Opaque || strings.Contains(inBraces, ",") || strings.Contains(inBraces, "..")
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(text)
}

func (o *ShellOutline) substitution(substitution *shell.CmdSubst, isArgument, quoted bool) string {
	before := len(o.Commands)
	o.addList(substitution.Stmts)
	// "$(cat <<'EOF' … )" is a way to write a text of several lines.
	if quoted && len(o.Commands) == before+1 && slices.Equal(o.Last, []string{"cat"}) {
		if redirects := substitution.Stmts[0].Redirs; len(redirects) == 1 && redirects[0].Hdoc != nil {
			o.Commands = o.Commands[:before]
			return heredocText(redirects[0])
		}
	}
	o.Expands = o.Expands || isArgument
	return "$"
}
