package azuresim

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	osDisk    = "properties.storageProfile.osDisk"
	dataDisks = "properties.storageProfile.dataDisks"
	diskSize  = "properties.diskSizeGB"
)

func disksOf(vm Document) []Document { return slices.Concat(vm.Objects(osDisk), vm.Objects(dataDisks)) }

// prepareDisks completes a VM's storage profile and creates the managed disks that are new in it.
func prepareDisks(w *write) error {
	unique := strings.ReplaceAll(w.doc.String("properties.vmId"), "-", "")
	unique = unique[:min(len(unique), 6)]
	w.doc.setDefault(osDisk+".createOption", "FromImage")
	w.doc.setDefault(dataDisks, []Document{})
	if err := w.prepareVMDisk(w.doc.Object(osDisk), w.name+"_OsDisk_"+unique); err != nil {
		return err
	}
	luns := map[int]bool{}
	for _, disk := range w.doc.Objects(dataDisks) {
		lun := disk.Int("lun")
		if !disk.Has("lun") || luns[lun] {
			return invalidParameter.errorf("Each data disk of %s needs a LUN of its own.", w.id)
		}
		luns[lun] = true
		if err := w.prepareVMDisk(disk, fmt.Sprintf("%s_disk%d_%s", w.name, lun, unique)); err != nil {
			return err
		}
	}
	return nil
}

func (w *write) prepareVMDisk(disk Document, defaultName string) error {
	if disk.Has("managedDisk.id") {
		defaultName = path.Base(disk.String("managedDisk.id"))
	}
	disk.setDefault("name", defaultName)
	if disk.Has("diffDiskSettings") { // An ephemeral disk lives on the host.
		return nil
	}
	disk.setDefault("deleteOption", "Detach")
	storage := cmp.Or(disk.String("managedDisk.storageAccountType"), "Premium_LRS")
	if storage == "UltraSSD_LRS" && !w.doc.Bool("properties.additionalCapabilities.ultraSSDEnabled") {
		return invalidParameter.errorf("%s needs ultraSSDEnabled for the disk %s.", w.id, disk.String("name"))
	}
	if disk.String("createOption") == "Attach" {
		if !disk.Has("managedDisk.id") {
			return invalidParameter.errorf("%s needs the ID of the disk %s to attach it.", w.id, disk.String("name"))
		}
		return nil
	}

	disk.setDefault("managedDisk.id", w.inGroup(TypeDisk, disk.String("name")))
	if existing := w.store.target(disk, "managedDisk.id"); existing != nil {
		if w.origin == fromLoad || w.store.users[existing.key][w.resource] {
			return nil
		}
		return notAllowed.errorf("%s already exists, so its createOption must be Attach.", existing.id)
	}
	body := Document{"location": w.location(), "sku": Document{"name": storage}}
	body.copyFrom("zones", w.doc, "zones")
	body.copyFrom("tags", w.doc, "tags")
	body.copyFrom("properties.osType", disk, "osType")
	body.copyFrom("properties.creationData.createOption", disk, "createOption")
	body.Set(diskSize, cmp.Or(disk.Int("diskSizeGB"), 30))
	return w.store.put(disk.String("managedDisk.id"), body, fromInside)
}

func prepareDisk(w *write) error {
	if w.doc.Int(diskSize) < w.old.doc.Int(diskSize) {
		return badRequest("BadRequest").errorf("%s cannot shrink.", w.id)
	}
	w.assign("properties.uniqueId", newUUID())
	return w.require(invalidParameter, "properties.creationData.createOption")
}

func showDisk(s *store, disk *resource, doc Document) {
	doc.Set("properties.diskState", "Unattached")
	for _, vm := range s.usersOf(disk, TypeVM) {
		doc.Set("managedBy", vm.id)
		doc.Set("properties.diskState", "Attached")
	}
}
