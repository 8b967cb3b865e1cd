package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/plugfest/plugfest/internal/client"
)

// Validate runs "claude plugin validate". Given a marketplace, that does not
// look at the skills of its plugins.
func (Driver) Validate(ctx context.Context, s *client.Session, dir string) ([]client.Verdict, error) {
	out, err := s.Exec(ctx, "plugin", "validate", "--json", dir)
	if err != nil {
		return nil, err
	}
	type file struct {
		File             string
		Errors, Warnings []struct{ Path, Message string }
	}
	var report struct {
		Success  bool
		Manifest file
		Contents []file
	}
	if json.Unmarshal(out.Stdout, &report) != nil {
		return nil, fmt.Errorf("claude plugin validate gave no report: %s", client.Explain(out))
	}
	var verdicts []client.Verdict
	for _, f := range append([]file{report.Manifest}, report.Contents...) {
		for i, finding := range append(f.Errors, f.Warnings...) {
			verdicts = append(verdicts, client.Verdict{
				File: cmp.Or(f.File, dir), Field: finding.Path, Message: finding.Message, Warning: i >= len(f.Errors),
			})
		}
	}
	if !report.Success && len(verdicts) == 0 {
		return nil, fmt.Errorf("claude plugin validate failed with no finding: %s", client.Explain(out))
	}
	return verdicts, nil
}
