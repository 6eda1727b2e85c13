package azuresim

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	vmAvailabilitySet = "properties.availabilitySet.id"
	vmScaleSet        = "properties.virtualMachineScaleSet.id"
	vmNICs            = "properties.networkProfile.networkInterfaces"
	vmSize            = "properties.hardwareProfile.vmSize"
	faultDomainCount  = "properties.platformFaultDomainCount"
)

var (
	machineNames   = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,62}\w)?$`)
	machineSecrets = []string{"properties.osProfile.customData", "properties.osProfile.adminPassword", "properties.userData"}
	computeDelete  = answer{http.StatusAccepted, withAll, paceCompute, stateDeleting}
)

func computeKinds() []*kind {
	diskWrite := answer{http.StatusAccepted, withAll, paceOperation, stateUpdating}
	unhintedDelete := answer{http.StatusAccepted, withAsync | withLocation, paceOperation, stateDeleting}
	return []*kind{{
		name:  TypeVM,
		names: machineNames,
		protocol: protocol{
			create: answer{http.StatusCreated, withAsync | withRetryAfter, paceCompute, stateCreating},
			update: answer{http.StatusOK, withAsync, paceCompute, stateUpdating},
			remove: computeDelete,
		},
		located: true,
		merges:  true,
		secret:  machineSecrets,
		immutable: []string{
			"zones", "extendedLocation", vmAvailabilitySet, vmScaleSet, "properties.priority",
			"properties.osProfile.customData", "properties.osProfile.computerName", "properties.osProfile.adminUsername",
			"properties.osProfile.adminPassword", "properties.osProfile.linuxConfiguration.ssh",
			"properties.storageProfile.imageReference", osDisk + ".name", osDisk + ".diffDiskSettings",
		},
		prepare: prepareVM,
		finish:  finishVM,
		takes:   takenWithVM,
	}, {
		name: TypeVMExtension,
		protocol: protocol{
			create: answer{http.StatusCreated, withAsync, paceOperation, stateCreating},
			update: answer{http.StatusOK, withAsync, paceOperation, stateUpdating},
			remove: unhintedDelete,
		},
		located:   true,
		merges:    true,
		secret:    []string{"properties.protectedSettings"},
		immutable: []string{"properties.publisher", "properties.type"},
		prepare:   prepareVMExtension,
	}, {
		name:      TypeDisk,
		names:     networkNames,
		protocol:  protocol{create: diskWrite, update: diskWrite, remove: unhintedDelete},
		located:   true,
		merges:    true,
		readOnly:  []string{"managedBy", "properties.diskState"},
		immutable: []string{"zones"},
		absent:    notFound("NotFound"),
		missing:   notFound("NotFound"),
		inUse:     notAllowed,
		exclusive: notAllowed,
		prepare:   prepareDisk,
		show:      showDisk,
	}, {
		name:      TypeAvailabilitySet,
		names:     networkNames,
		protocol:  protocol{create: synchronous.update, update: synchronous.update, remove: synchronous.remove},
		located:   true,
		stateless: true,
		merges:    true,
		readOnly:  []string{"properties.virtualMachines"},
		immutable: []string{faultDomainCount, "properties.platformUpdateDomainCount"},
		missing:   notFound("NotFound"),
		inUse:     notAllowed,
		prepare:   prepareAvailabilitySet,
		show:      showUsers("properties.virtualMachines", TypeVM),
	}}
}

func prepareVM(w *write) error {
	if err := w.require(invalidParameter, vmSize, vmNICs+".id"); err != nil {
		return err
	}
	if primary(w.doc.Objects(vmNICs)) == nil {
		return badRequest("VirtualMachineMustHaveOneNetworkInterfaceAsPrimary").errorf("%s needs one primary NIC.", w.id)
	}
	if err := checkSingleZone(w); err != nil {
		return err
	}
	if err := w.checkGuest(w.doc.Object("properties"), "computerName", 0); err != nil {
		return err
	}
	w.assign("properties.vmId", newUUID())
	w.assign("properties.timeCreated", time.Now().UTC().Format(time.RFC3339Nano))
	if err := assignIdentities(w); err != nil {
		return err
	}
	return prepareDisks(w)
}

// checkGuest checks what VMs and scale set profiles share. Azure adds suffix characters to the name in nameField.
func (w *write) checkGuest(profile Document, nameField string, suffix int) error {
	if profile.String("storageProfile.osDisk.createOption") == "Attach" {
		return nil
	}
	if len(profile.Object("storageProfile.imageReference")) == 0 || !profile.Has("osProfile.adminUsername") {
		return invalidParameter.errorf("%s needs an imageReference and an osProfile with an adminUsername.", w.id)
	}
	if disk := profile.Object("storageProfile.osDisk"); disk.Has("diffDiskSettings") && disk.String("caching") != "ReadOnly" && w.origin == fromRequest && !w.old.exists {
		return badRequest("NotSupported").errorf("The ephemeral OS disk of %s must have the caching ReadOnly.", w.id)
	}
	guest := profile.Object("osProfile")
	limit := 64 - suffix
	if guest.Has("windowsConfiguration") || profile.String("storageProfile.osDisk.osType") == "Windows" {
		limit = 15 - suffix
	}
	if name := guest.String(nameField); name == "" || len(name) > limit || strings.ContainsAny(name, "_ ") {
		return invalidParameter.errorf("The %s of %s must have 1 to %d characters, and no _ or space.", nameField, w.id, limit)
	}
	if w.origin == fromLoad || w.old.exists && guest.text("") == w.old.doc.text(guestPath(w.kind)) {
		return nil
	}
	if data, err := base64.StdEncoding.DecodeString(guest.String("customData")); err != nil || len(data) > 65535 {
		return invalidParameter.errorf("The customData of %s must be base64 of at most 65535 bytes.", w.id)
	}
	if !w.old.exists && w.origin == fromRequest && !guest.Has("adminPassword") && !guest.Has("linuxConfiguration.ssh.publicKeys.keyData") {
		return invalidParameter.errorf("%s needs an adminPassword or an SSH key.", w.id)
	}
	return nil
}

func guestPath(k *kind) string {
	if k.name == TypeScaleSet {
		return vmProfile + ".osProfile"
	}
	return "properties.osProfile"
}

// finishVM checks that the VM fits the availability set or scale set that it names.
func finishVM(w *write) error {
	availabilitySet, scaleSet := w.store.target(w.doc, vmAvailabilitySet), w.store.target(w.doc, vmScaleSet)
	zone := w.doc.String("zones.0")
	var fault string
	switch {
	case availabilitySet != nil && scaleSet != nil:
		fault = "be in both an availability set and a scale set"
	case availabilitySet != nil && zone != "":
		fault = "be in both an availability set and a zone"
	case availabilitySet != nil && w.doc.String("properties.priority") == "Spot":
		fault = "be a spot VM in an availability set"
	case availabilitySet != nil && availabilitySet.doc.String("sku.name") != "Aligned":
		fault = "have managed disks in an availability set that is not Aligned"
	case availabilitySet != nil && availabilitySet.parent != w.parent, scaleSet != nil && scaleSet.parent != w.parent:
		fault = "join a set in another resource group"
	case scaleSet != nil && !isFlexible(scaleSet):
		fault = "join a Uniform scale set"
	case scaleSet != nil && !slices.Contains(zonesOf(scaleSet), zone):
		fault = "join a scale set whose zones do not match its own"
	default:
		return nil
	}
	return badRequest("BadRequest").errorf("%s cannot %s.", w.id, fault)
}

func takenWithVM(s *store, vm *resource) []*resource {
	var taken []*resource
	for _, disk := range disksOf(vm.doc) {
		if disk.String("deleteOption") == "Delete" {
			taken = append(taken, s.target(disk, "managedDisk.id"))
		}
	}
	for _, nic := range vm.doc.Objects(vmNICs) {
		if nic.String("properties.deleteOption") == "Delete" {
			taken = append(taken, s.target(nic, "id"))
		}
	}
	return taken
}

func prepareVMExtension(w *write) error {
	if w.parent.power != powerOn {
		return notAllowed.errorf("The extensions of %s cannot change while it is not running.", w.parent.id)
	}
	return prepareExtension(w)
}

func prepareExtension(w *write) error {
	if err := w.require(invalidParameter, "properties.publisher", "properties.type"); err != nil {
		return err
	}
	handler := strings.ToLower(w.doc.String("properties.publisher") + "." + w.doc.String("properties.type"))
	if w.kind.name == TypeVMExtension && w.claim(claim{w.parentKey, handler}) != nil {
		return badRequest("BadRequest").errorf("%s already has an extension with the handler %s.", w.parent.id, handler)
	}
	return nil
}

func prepareAvailabilitySet(w *write) error {
	w.doc.setDefault("sku.name", "Classic")
	w.doc.setDefault(faultDomainCount, faultDomains(w.location()))
	w.doc.setDefault("properties.platformUpdateDomainCount", 5)
	return w.checkFaultDomains(faultDomains(w.location()))
}

func (w *write) checkFaultDomains(limit int) error {
	if count := w.doc.Int(faultDomainCount); count < 1 || count > limit {
		return invalidParameter.errorf("The platformFaultDomainCount of %s must be from 1 to %d.", w.id, limit)
	}
	return nil
}
