package client

import (
	"context"
	"slices"

	"github.com/plugfest/plugfest/internal/client/sandbox"
)

// A QuickInstaller is a Driver that can install plugins without starting its client once for each.
type QuickInstaller interface {
	Driver
	// InstallQuickly must leave the same files, and record the same refusals, as Install does for each source
	// in turn. Whatever it cannot be sure of goes through the client's own commands.
	InstallQuickly(ctx context.Context, s *Session, sources []Source) error
}

// Install installs a copy of each marketplace, plugin or extension. It takes the quick way
// where the driver has one, and then the client's commands for the sources that are Literal.
func (s *Session) Install(ctx context.Context, sources ...Source) error {
	driver, canBeQuick := s.driver.(QuickInstaller)
	var quick, literal []Source
	for _, source := range sources {
		if canBeQuick && !source.Literal {
			quick = append(quick, source)
		} else {
			literal = append(literal, source)
		}
	}
	if len(quick) > 0 {
		if err := driver.InstallQuickly(ctx, s, quick); err != nil {
			return err
		}
	}
	return s.InstallLiterally(ctx, literal)
}

// InstallLiterally installs each source with the client's own commands.
func (s *Session) InstallLiterally(ctx context.Context, sources []Source) error {
	for _, source := range sources {
		if err := s.driver.Install(ctx, s, source); err != nil {
			return err
		}
	}
	return nil
}

// IsMeasured reports whether the client has the version that its driver was measured with.
// A shortcut that rests on a measurement holds for no other.
func (s *Session) IsMeasured() bool {
	info := s.driver.Info()
	return CheckPin(info.Name, info.Measured, s.Version) == nil
}

// An Installer holds a client's two commands for installing from a marketplace.
type Installer struct {
	Add     []string // the marketplace's URL follows
	Install []string // PLUGIN@MARKETPLACE follows

	// Reason says why a command failed. Default: Explain.
	Reason func(sandbox.Result) string
	// Dir, if set, says where an install put a plugin.
	Dir func(plugin string, out sandbox.Result) string
}

func (i Installer) reason(out sandbox.Result) string {
	if i.Reason == nil {
		return Explain(out)
	}
	return i.Reason(out)
}

// InstallFrom adds a marketplace unless the client has it, installs its plugins, and records each outcome.
func (s *Session) InstallFrom(ctx context.Context, market Marketplace, with Installer) error {
	if err := s.AddMarketplace(ctx, &market, with); err != nil || !market.Added {
		return err
	}
	for _, name := range market.Plugins {
		out, err := s.Exec(ctx, append(slices.Clip(with.Install), name+"@"+market.Name)...)
		switch {
		case err != nil:
			return err
		case out.ExitCode != 0:
			s.Refused(name, with.reason(out))
		case with.Dir != nil:
			s.Installed(name, with.Dir(name, out))
		}
	}
	return nil
}

// AddMarketplace gives the client a marketplace that it does not have, and marks it as added or records the refusal.
func (s *Session) AddMarketplace(ctx context.Context, market *Marketplace, with Installer) error {
	if market.Added {
		return nil
	}
	out, err := s.Exec(ctx, append(slices.Clip(with.Add), market.URL)...)
	if err != nil {
		return err
	}
	market.Added = out.ExitCode == 0
	if !market.Added {
		s.Refused("", with.reason(out))
	}
	return nil
}
