package resources

import (
	"testing"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

var (
	changedAt = time.Date(2026, 1, 1, 0, 0, 0, 5e8, time.UTC)
	refusal   = asoservice.Problem{Code: "AADSTS7000222"}
)

func around(seconds time.Duration) time.Time {
	return changedAt.Truncate(time.Second).Add(seconds * time.Second)
}

func TestWhichFailuresToSignInAreOver(t *testing.T) {
	for name, test := range map[string]struct {
		known SignIn
		group asoservice.Observation
		want  time.Time
	}{
		"none while nothing has worked":         {SignIn{ChangedAt: changedAt}, asoservice.Observation{SignIn: refusal, At: around(9)}, time.Time{}},
		"those before the group's answer":       {SignIn{ChangedAt: changedAt}, asoservice.Observation{Exists: true, At: around(9)}, around(9)},
		"throttling is an answer":               {SignIn{}, asoservice.Observation{Throttled: true, At: around(9)}, around(9)},
		"those of a credential that has gone":   {SignIn{ChangedAt: changedAt, IdentityWorks: true}, asoservice.Observation{SignIn: refusal}, changedAt.Add(credentialLag)},
		"none if the credential is the same":    {SignIn{IdentityWorks: true}, asoservice.Observation{SignIn: refusal, At: around(9)}, time.Time{}},
		"the group's answer, if that is latest": {SignIn{ChangedAt: changedAt, IdentityWorks: true}, asoservice.Observation{Exists: true, At: around(99)}, around(99)},
	} {
		if test.known.Note(test.group); !test.known.WorksSince().Equal(test.want) {
			t.Errorf("%s: got %v", name, test.known.WorksSince())
		}
	}
}

func TestWhichAnswersTestANewCredential(t *testing.T) {
	for name, test := range map[string]struct {
		group asoservice.Observation
		want  bool
	}{
		"a success before the change":        {asoservice.Observation{Current: true, Exists: true, At: around(-1)}, false},
		"one since, with another read to go": {asoservice.Observation{Exists: true, At: around(0)}, true},
		"no answer":                          {asoservice.Observation{At: around(1)}, false},
		"a failure while ASO may lag":        {asoservice.Observation{Current: true, SignIn: refusal, At: around(5), AskedAt: around(-9)}, false},
		"one after that":                     {asoservice.Observation{Current: true, SignIn: refusal, At: around(31), AskedAt: around(-9)}, true},
		"one of a read asked for since":      {asoservice.Observation{Current: true, SignIn: refusal, At: around(1), AskedAt: around(1)}, true},
		"one from before that read":          {asoservice.Observation{SignIn: refusal, At: around(1), AskedAt: around(1)}, false},
	} {
		if got := (SignIn{ChangedAt: changedAt}).Tested(test.group); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestWhenANewCredentialIsTried(t *testing.T) {
	for name, test := range map[string]struct {
		identityWorks bool
		group         asoservice.Observation
		tried         bool
	}{
		"by the first cluster after an outage":   {false, asoservice.Observation{Usable: true, SignIn: refusal}, true},
		"not by the others":                      {true, asoservice.Observation{Usable: true, SignIn: refusal}, false},
		"by one that has yet to get its group":   {true, asoservice.Observation{SignIn: refusal}, true},
		"by each, if the old one was still good": {true, asoservice.Observation{Usable: true, Exists: true}, true},
	} {
		if after := (SignIn{ChangedAt: changedAt, IdentityWorks: test.identityWorks}).testAfter(test.group); after.Equal(changedAt) != test.tried {
			t.Errorf("%s: got %v", name, after)
		}
	}
}
