package azuresim

import (
	"maps"
	"slices"
)

// remove deletes a resource with all that goes with it, or changes nothing.
func (s *store) remove(r *resource) error {
	doomed, err := s.planRemoval(r)
	if err != nil {
		return err
	}
	for _, gone := range doomed {
		s.save(gone, version{})
	}
	return nil
}

// planRemoval returns what deleting r would delete, or why it is refused.
func (s *store) planRemoval(r *resource) ([]*resource, error) {
	if r.kind.name == TypeDNSZone && len(r.childrenOf(TypeDNSLink)) > 0 {
		return nil, conflict("CannotDeleteResource").errorf("%s still has virtual network links.", r.id)
	}
	doomed := map[*resource]bool{}
	s.collect(r, doomed)
	list := sorted(slices.Collect(maps.Keys(doomed)))
	for _, used := range list {
		if used.kind.inUse == (errorCode{}) {
			continue
		}
		for user := range s.users[used.key] {
			if !doomed[user] {
				return nil, used.kind.inUse.errorf("%s is in use by %s and cannot be deleted.", used.id, user.id)
			}
		}
	}
	return list, nil
}

func (s *store) collect(r *resource, doomed map[*resource]bool) {
	if r == nil || doomed[r] {
		return
	}
	doomed[r] = true
	for _, child := range r.children {
		s.collect(child, doomed)
	}
	if r.kind.takes != nil {
		for _, taken := range r.kind.takes(s, r) {
			s.collect(taken, doomed)
		}
	}
}

// removeGroup deletes a group as Azure does: if something in it is used from outside, all the rest still goes.
func (s *store) removeGroup(group *resource) error {
	blocker := s.remove(group)
	if blocker == nil {
		return nil
	}
	for before := -1; before != len(s.resources); {
		before = len(s.resources)
		for _, r := range slices.Backward(s.under(group.key)[1:]) {
			if r.exists && (!r.isChild() || r.kind.name == TypeDNSLink) {
				_ = s.remove(r) // What is refused stays.
			}
		}
	}
	blocked := conflict("ResourceGroupDeletionBlocked").errorf("%s was not deleted: %s", group.id, asError(blocker).Message)
	blocked.Details = []Error{*asError(blocker)}
	return blocked
}
