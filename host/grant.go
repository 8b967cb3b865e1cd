package host

import (
	"context"

	"github.com/plugfest/plugfest/host/clowder"
)

// Grant is one capability that an instance holds or once held.
type Grant struct {
	Instance   string             `json:"instance"`
	Capability clowder.Capability `json:"capability"`
	Granted    bool               `json:"granted"` // false once revoked
	Preset     bool               `json:"preset"`  // it came from [Host.GrantPreset]
}

// Grants is everything that one instance holds or once held.
type Grants struct {
	// Revision rises with every change.
	Revision int64
	// List is ordered by capability.
	List []Grant
}

// Effective returns the capabilities that are granted now.
func (g Grants) Effective() []clowder.Capability {
	effective := []clowder.Capability{}
	for _, grant := range g.List {
		if grant.Granted {
			effective = append(effective, grant.Capability)
		}
	}
	return effective
}

// Grant gives an instance capabilities of any layer: all of them, or none.
func (h *Host) Grant(ctx context.Context, instance string, capabilities ...clowder.Capability) error {
	return h.grant(ctx, instance, capabilities, false)
}

// GrantPreset gives a first-party instance capabilities that the user is not
// asked about. It refuses all of them if one is outside layer L1. Each stays
// visible in [Host.Grants] and can be revoked by itself.
func (h *Host) GrantPreset(ctx context.Context, instance string, capabilities ...clowder.Capability) error {
	return h.grant(ctx, instance, capabilities, true)
}

const nextGrantRevision = "(SELECT coalesce(max(revision), 0) + 1 FROM grants WHERE instance = ?1)"

func (h *Host) grant(ctx context.Context, instance string, capabilities []clowder.Capability, preset bool) error {
	if err := pluginOrigin(instance).Validate(); err != nil {
		return err
	}
	return h.store.update(ctx, func(t *tx) error {
		for _, capability := range capabilities {
			layer, known := h.options.Capabilities[capability]
			if !known {
				return refuse(clowder.ErrValidation, "%q is not a capability", capability)
			}
			if preset && layer != clowder.L1 {
				return refuse(clowder.ErrPermission, "%s is in layer %s, and the first-party preset holds only L1", capability, layer)
			}
			err := t.exec(`INSERT INTO grants VALUES (?1, ?2, true, ?3, `+nextGrantRevision+`)
				ON CONFLICT DO UPDATE SET granted = true, preset = excluded.preset, revision = excluded.revision
				WHERE NOT granted`, instance, string(capability), preset)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Revoke takes one capability away, from the instance's next operation on.
// One that it never held is [clowder.ErrNotFound].
func (h *Host) Revoke(ctx context.Context, instance string, capability clowder.Capability) error {
	return h.store.update(ctx, func(t *tx) error {
		granted, found, err := t.granted(instance, capability)
		if err == nil && !found {
			return refuse(clowder.ErrNotFound, "%s was never granted %s", instance, capability)
		}
		if err != nil || !granted {
			return err
		}
		return t.exec(`UPDATE grants SET granted = false, revision = `+nextGrantRevision+`
			WHERE instance = ?1 AND capability = ?2`, instance, string(capability))
	})
}

// Grants returns what an instance holds, and what was revoked.
func (h *Host) Grants(ctx context.Context, instance string) (Grants, error) {
	return view(ctx, h.store, func(t *tx) (grants Grants, err error) {
		if err := t.query("SELECT "+nextGrantRevision+" - 1", instance).must(&grants.Revision); err != nil {
			return grants, err
		}
		grants.List, err = collect(t.query(selectGrants+" WHERE instance = ? ORDER BY capability", instance), (*Grant).columns)
		return grants, err
	})
}

const selectGrants = "SELECT instance, capability, granted, preset FROM grants"

func (g *Grant) columns() []any {
	return []any{&g.Instance, (*string)(&g.Capability), &g.Granted, &g.Preset}
}

func (t *tx) granted(instance string, capability clowder.Capability) (granted, found bool, err error) {
	found, err = t.query("SELECT granted FROM grants WHERE instance = ? AND capability = ?", instance, string(capability)).first(&granted)
	return granted, found, err
}

// admit is the first check of every plugin operation. It refuses a missing grant first, and
// then returns invalid, which is the result of validating the request or nil.
func (p *Plugin) admit(t *tx, capability clowder.Capability, invalid error) error {
	granted, _, err := t.granted(p.instance, capability)
	if err != nil {
		return err
	}
	// A capability that has left the table is held by nobody.
	if _, known := p.host.options.Capabilities[capability]; !granted || !known {
		return refuse(clowder.ErrPermission, "%s is not granted", capability)
	}
	return invalid
}
