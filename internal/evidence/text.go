package evidence

import (
	"fmt"
	"io"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

// WriteList prints every fact with its evidence, and then what is only assumed.
func (r *Report) WriteList(w io.Writer, palette diag.Palette) {
	for _, f := range r.Facts {
		source := f.URL
		if f.Measured != "" {
			source = strings.TrimPrefix(source+", measured with "+f.Measured, ", ")
		}
		fmt.Fprintf(w, "%s  %s\n  %s\n", palette.Bold(f.Target+"/"+f.ID), palette.Dim(f.Date+"  "+source), f.Claim)
	}
	for _, a := range r.Assumptions {
		fmt.Fprintf(w, "%s  %s\n", palette.Bold(a.Target+": "+a.Rule), palette.Dim(a.Basis()))
	}
	fmt.Fprintf(w, "\n%s, %s\n", diag.Plural(len(r.Facts), "fact"), diag.Plural(len(r.Assumptions), "assumption"))
}

// WriteDates prints the dates that are not fresh, and a count.
func (r *Report) WriteDates(w io.Writer, palette diag.Palette, calendar Calendar) {
	dates, failed := 0, 0
	note := func(place, date string, freshness Freshness) {
		dates++
		if freshness.fails() {
			failed++
			why := calendar.explain(diag.Clip(date, 40))
			fmt.Fprintf(w, "%s: %s: %s\n", place, palette.Severity(diag.Error, string(freshness)), diag.Safe(why))
		}
	}
	for _, f := range r.Facts {
		note(f.Target+"/"+f.ID, f.Date, f.Freshness)
	}
	for _, s := range r.Sources {
		if s.Freshness == Undated {
			fmt.Fprintf(w, "%s: %s\n", diag.Safe(s.File), palette.Dim("not checked: it has no Verified-at line"))
		} else {
			note(fmt.Sprintf("%s:%d", diag.Safe(s.File), s.Line), s.Date, s.Freshness)
		}
	}
	fmt.Fprintf(w, "%d of %s fresh, with a limit of %s\n",
		dates-failed, diag.Plural(dates, "date"), diag.Plural(calendar.MaxAgeDays, "day"))
}

// WriteResults prints the facts that changed, and a count for each client.
func (r *Report) WriteResults(w io.Writer, palette diag.Palette) {
	for _, c := range r.Clients {
		if c.Skipped != "" {
			fmt.Fprintln(w, palette.Dim("skipped: "+diag.Safe(c.Skipped)))
			continue
		}
		count := map[Result]int{}
		for _, f := range r.Facts {
			if f.Target != c.Target {
				continue
			}
			count[f.Result]++
			if f.Result == Changed {
				fmt.Fprintf(w, "%s/%s: %s: %s\n", f.Target, f.ID, palette.Severity(diag.Error, "changed"), f.Claim)
			}
			for _, change := range f.Changes {
				fmt.Fprintf(w, "  %s: expected %q, observed %q\n",
					change.Subject, diag.Clip(change.Expected, 100), diag.Clip(change.Observed, 100))
			}
		}
		fmt.Fprintf(w, "%s: %d hold, %d changed, %d without a trial\n",
			palette.Bold(c.Target+" "+diag.Safe(c.Version)), count[Holds], count[Changed], count[Unverified])
	}
}
