package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
)

// Uninstall takes the working copy out of some clients, or with nil out of all that have it.
// A client that Programs does not name is run as it was for the install.
func Uninstall(ctx context.Context, names []string, opts Options) error {
	if _, err := os.Stat(opts.Store.Dir); err == nil && !opts.DryRun {
		unlock, err := opts.Store.lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
	}
	rec, err := opts.Store.load()
	if err != nil {
		return err
	}
	if names == nil {
		names = Names()
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return rec.Clients[name] == nil })
	if len(names) == 0 {
		opts.Print("Nothing of this project is installed.")
	}
	var failures error
	for _, name := range names {
		failures = errors.Join(failures, opts.uninstall(ctx, name, rec))
	}
	if len(rec.Clients) == 0 && !opts.DryRun {
		return errors.Join(failures, os.RemoveAll(opts.Store.Dir))
	}
	return failures
}

func (o *Options) uninstall(ctx context.Context, name string, rec *record) error {
	known := rec.Clients[name]
	given := o.Programs[name]
	program, err := Find(name, cmp.Or(given, known.Program))
	if err != nil && given == "" {
		program, err = Find(name, "") // it may have moved with an update
	}
	if err != nil {
		return err
	}
	c := o.client(name, program)
	if err := c.takeOut(ctx, known); err != nil {
		return err
	}
	c.say("the working copy %s uninstalled", o.is())
	for _, source := range known.Replaced {
		c.say("to get back the copy that it replaced: %s", c.line(append(slices.Clone(c.Add), source)))
	}
	if o.DryRun {
		return nil
	}
	delete(rec.Clients, name)
	return errors.Join(o.Store.save(rec), os.RemoveAll(c.root))
}

func (c *userClient) takeOut(ctx context.Context, known *clientRecord) error {
	present, err := c.present(ctx, known)
	if err != nil {
		return err
	}
	if c.Marketplaces == nil {
		return c.removeOwn(ctx, present, known, nil)
	}
	has, err := c.hasMarketplace(ctx, known)
	if err != nil {
		return err
	}
	if err := c.removeOwn(ctx, present, known, nil); err != nil || !has {
		return err
	}
	_, err = c.run(ctx, c.Marketplaces.Remove, c.Store.Marketplace)
	return err
}
