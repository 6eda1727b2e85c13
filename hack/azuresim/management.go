package azuresim

import (
	"net/http"
	"path"
	"regexp"
	"strings"
)

const tenantID = "00000000-0000-0000-0000-00000000a11d"

func managementKinds() []*kind {
	group := synchronous
	group.remove = answer{http.StatusAccepted, withLocation | withRetryAfter, paceOperation, stateDeleting}
	return []*kind{{
		name:     TypeResourceGroup,
		names:    regexp.MustCompile(`^[-\pL\pN_.()]{0,89}[-\pL\pN_()]$`),
		protocol: group,
		located:  true,
		absent:   notFound("ResourceGroupNotFound"),
	}, {
		name:      TypeIdentity,
		protocol:  synchronous,
		located:   true,
		stateless: true,
		missing:   badRequest("FailedIdentityOperation"),
		prepare:   prepareIdentity,
	}, {
		name:      TypeRoleAssignment,
		names:     regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`),
		protocol:  synchronous,
		stateless: true,
		immutable: []string{"properties.principalId", "properties.roleDefinitionId"},
		absent:    notFound("RoleAssignmentNotFound"),
		frozen:    badRequest("RoleAssignmentUpdateNotPermitted"),
		finish:    finishRoleAssignment,
	}}
}

func prepareIdentity(w *write) error {
	w.assign("properties.principalId", newUUID())
	w.assign("properties.clientId", newUUID())
	w.assign("properties.tenantId", tenantID)
	return nil
}

func finishRoleAssignment(w *write) error {
	const principal, role = "properties.principalId", "properties.roleDefinitionId"
	if err := w.require(badRequest("InvalidRequestContent"), principal, role); err != nil {
		return err
	}
	w.doc.Set("properties.scope", strings.TrimSuffix(w.id[:strings.LastIndex(w.key, "/providers/")], "/"))
	grant := strings.ToLower(w.doc.String(principal) + " as " + path.Base(w.doc.String(role)))
	if holder := w.claim(claim{w.parentKey, grant}); holder != nil {
		return conflict("RoleAssignmentExists").errorf("The same role assignment exists as %s.", holder.name)
	}
	return nil
}

// assignIdentities fills in the principals of a VM or scale set.
func assignIdentities(w *write) error {
	types := strings.ToLower(w.doc.String("identity.type"))
	if strings.Contains(types, "systemassigned") {
		w.assign("identity.principalId", newUUID())
		w.assign("identity.tenantId", tenantID)
	}
	identities := w.doc.Object("identity.userAssignedIdentities")
	if strings.Contains(types, "userassigned") != (len(identities) > 0) {
		return invalidParameter.errorf("The identity type of %s does not match its userAssignedIdentities.", w.id)
	}
	for id := range identities {
		if identity := w.store.resources[keyOf(id)]; identity != nil {
			identities[id] = map[string]any{
				"principalId": identity.doc.String("properties.principalId"),
				"clientId":    identity.doc.String("properties.clientId"),
			}
		}
	}
	return nil
}
