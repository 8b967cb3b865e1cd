package output

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Adopt records files that another tool wrote, so that later runs replace and
// prune them as their own. sums maps each path to the SHA-256 that the tool
// recorded, or to "" to take the file as it is now. It returns the paths that
// are not safe to adopt.
func Adopt(ctx context.Context, dir, target string, sums map[string]string) (rejected []string, err error) {
	roots, _, err := prepare([]Plan{{Target: target, Root: dir}}, nil)
	if err != nil {
		return nil, err
	}
	unlock, err := lockAll(ctx, roots, false, nil)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r := roots[0]
	refusals, err := r.readRecords(false)
	if err != nil {
		return nil, err
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("%s: %s", refusals[0].File, refusals[0].Message)
	}
	w := newChangeSet(r)
	look := looker{root: r}
	next := w.next[target]
	for _, path := range slices.Sorted(maps.Keys(sums)) {
		if unsafeReason(path, Fold(path)) != "" {
			rejected = append(rejected, path)
			continue
		}
		sum := sums[path]
		if sum == "" {
			found, err := look.at(path, nil)
			if err != nil {
				return nil, err
			}
			sum = found.sum
		}
		if sum != "" {
			next.Files[path] = sum
		}
	}
	if earlier := r.records[target]; earlier != nil {
		maps.Copy(next.Files, earlier.Files)
	}
	return rejected, commitAll(ctx, []*changeSet{w}, osDisk{})
}
