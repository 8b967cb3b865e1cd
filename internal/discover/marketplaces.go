package discover

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// A marketplaceReading is what one target makes of a folder that has a marketplace.
type marketplaceReading struct {
	reader      target.Cataloguer
	isOwn       bool                // the folder has a marketplace file that was written for the reader
	marketplace *plugin.Marketplace // nil if it has none that the reader opens
	findings    []*diag.Finding
}

// readMarketplaces reads a folder's marketplace files, as the targets that they were written for and then as those asked for.
func (s *Scan) readMarketplaces(root *tree.Node) []marketplaceReading {
	own := cataloguers(root, s.findMarketplace)
	if len(own) == 0 {
		return nil
	}
	readers := slices.Clone(own)
	for _, t := range s.asked {
		if c, ok := t.(target.Cataloguer); ok && !slices.Contains(own, c) {
			readers = append(readers, c)
		}
	}
	return parallel.Map(readers, func(c target.Cataloguer) marketplaceReading {
		reading := marketplaceReading{reader: c, isOwn: slices.Contains(own, c)}
		pass := target.NewPass(c)
		reads, _ := c.MarketplaceFiles()
		if file := s.findMarketplace(root, reads); file != nil {
			reading.marketplace = c.ReadMarketplace(pass, root, file)
		} else {
			pass.Report(rule.MarketplaceMissing, root.At(), "there is no marketplace file that %s reads", c.Info().Title).
				Help("plugfest build writes one")
		}
		reading.findings = pass.Findings
		return reading
	})
}

// addMarketplaces takes in the readings of one folder, and reports whether any of its marketplaces counts.
func (s *Scan) addMarketplaces(readings []marketplaceReading) bool {
	before := len(s.Marketplaces)
	for _, reading := range readings {
		if marketplace := reading.marketplace; marketplace != nil {
			if s.authored && !s.everything && leadsIntoOutput(marketplace) {
				s.passedOver = true
				continue
			}
			s.Marketplaces = append(s.Marketplaces, marketplace)
			s.addEntries(reading.reader, marketplace, reading.isOwn)
		}
		if s.asked == nil || slices.Contains(s.asked, target.Target(reading.reader)) {
			s.Findings = append(s.Findings, reading.findings...)
		}
	}
	return len(s.Marketplaces) > before
}

// addEntries joins a marketplace's local entries to their units. Entries that share a folder are a unit each.
func (s *Scan) addEntries(c target.Cataloguer, marketplace *plugin.Marketplace, own bool) {
	for _, entry := range marketplace.Entries {
		if entry.Dir == nil {
			continue
		}
		units := s.plugins[entry.Dir]
		i := slices.IndexFunc(units, func(u *Unit) bool {
			return u.Entry(marketplace.Target) == nil && (len(units) == 1 || len(u.Entries) > 0 && u.Entries[0].Name == entry.Name)
		})
		var unit *Unit
		if i >= 0 {
			unit = units[i]
		} else {
			unit = s.addPlugin(entry.Dir)
		}
		unit.Entries = append(unit.Entries, entry)
		if own || unit.Targets == nil {
			unit.addTarget(c)
		}
	}
}
