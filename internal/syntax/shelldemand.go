package syntax

import (
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// A Demand says that a statement runs only if a variable has one of some values.
type Demand struct {
	Variable string
	Values   []string
}

// demanding gives statements a demand, which may be nil, and returns them.
func demanding(demand *Demand, statements ...*Statement) []*Statement {
	for _, s := range statements {
		s.Demand = demand
	}
	return statements
}

// demandOfTest returns what commands demand in order to succeed, if the last is a plain test for equality.
func demandOfTest(stmts ...*shell.Stmt) *Demand {
	if len(stmts) == 0 || stmts[len(stmts)-1].Negated {
		return nil
	}
	switch command := stmts[len(stmts)-1].Cmd.(type) {
	case *shell.CallExpr:
		args := command.Args
		isTest := len(args) == 5 && args[0].Lit() == "[" || len(args) == 4 && args[0].Lit() == "test"
		if isTest && (args[2].Lit() == "=" || args[2].Lit() == "==") {
			return demandOf(args[1], args[3])
		}
	case *shell.TestClause:
		test, ok := command.X.(*shell.BinaryTest)
		if !ok || test.Op != shell.TsMatch && test.Op != shell.TsMatchShort {
			return nil
		}
		subject, isWord := test.X.(*shell.Word)
		pattern, isPattern := test.Y.(*shell.Word)
		if isWord && isPattern {
			return demandOf(subject, pattern)
		}
	}
	return nil
}

// demandOf returns the demand that a word match a pattern. It is nil unless the word is one variable and the patterns are plain text.
func demandOf(subject *shell.Word, patterns ...*shell.Word) *Demand {
	pieces := phraseOf(subject, anyCharacter).Pieces
	if len(pieces) != 1 || pieces[0].Variable == "" || pieces[0].Default != "" {
		return nil
	}
	demand := &Demand{Variable: pieces[0].Variable}
	for _, pattern := range patterns {
		value, isLiteral := literalOf(pattern)
		if !isLiteral || strings.ContainsAny(value, "*?[") {
			return nil
		}
		demand.Values = append(demand.Values, value)
	}
	return demand
}

// literalOf returns the text of a word that has nothing to expand. A nil word is empty.
func literalOf(word *shell.Word) (text string, isLiteral bool) {
	if word == nil {
		return "", true
	}
	for _, piece := range phraseOf(word, anyCharacter).Pieces {
		if piece.Computed || piece.Variable != "" {
			return "", false
		}
		text += piece.Text
	}
	return text, true
}
