package resources

import (
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// credentialLag is how long a busy ASO may go on using a credential that has been replaced.
const credentialLag = 30 * time.Second

// SignIn is what is known of a cluster's credential.
//
// After an outage, ASO takes minutes to try each object of a fleet again. Clusters that share an identity share its
// fate, so the first that signs in speaks for the others.
type SignIn struct {
	// ChangedAt is when ASO's copy last changed, or zero.
	ChangedAt time.Time
	// IdentityWorks is set if the latest answer that any cluster got with the identity was not a failure to sign in.
	IdentityWorks bool
	answeredAt    time.Time
}

// Note takes in the last answer for one of the cluster's groups.
func (s *SignIn) Note(group asoservice.Observation) {
	if (group.Exists || group.Throttled) && group.At.After(s.answeredAt) {
		s.answeredAt = group.At
	}
}

// WorksSince returns the time up to which failures to sign in no longer say anything.
func (s SignIn) WorksSince() time.Time {
	if replaced := s.ChangedAt.Add(credentialLag); s.IdentityWorks && !s.ChangedAt.IsZero() && replaced.After(s.answeredAt) {
		return replaced
	}
	return s.answeredAt
}

// Tested reports whether a group's last answer came with the present credential. ASO's times are in whole seconds.
func (s SignIn) Tested(group asoservice.Observation) bool {
	if group.SignIn.Code == "" {
		return (group.Exists || group.Absent) && !group.At.Before(s.ChangedAt.Truncate(time.Second))
	}
	return group.Current && (group.AskedAt.After(s.ChangedAt) || group.At.After(s.ChangedAt.Add(credentialLag)))
}

// testAfter returns the time after which a group has to be read, to show whether a new credential works.
// One that only waits for ASO's next try needs no read once another cluster has shown that.
func (s SignIn) testAfter(group asoservice.Observation) time.Time {
	if s.IdentityWorks && group.Usable && group.SignIn.Code != "" {
		return time.Time{}
	}
	return s.ChangedAt
}
