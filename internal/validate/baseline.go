package validate

import "github.com/plugfest/plugfest/internal/gate"

// WriteBaseline records the result's warnings and errors as known. What a build has recorded there stays.
func (r *Result) WriteBaseline(path string) error {
	baseline, err := gate.ReopenBaseline(path)
	if err != nil {
		return err
	}
	baseline.RecordValidate(r.Findings)
	return baseline.Save()
}

// ApplyBaseline removes the findings that a baseline knows, and returns how many.
func (r *Result) ApplyBaseline(path string) (int, error) {
	baseline, err := gate.ReadBaseline(path)
	if err != nil {
		return 0, err
	}
	before := len(r.Findings)
	r.Findings = baseline.NewToValidate(r.Findings)
	return before - len(r.Findings), nil
}
