// Package asoservice keeps Azure Service Operator (ASO) objects equal to what pure functions ask for,
// without ever taking over, recreating or leaking an Azure resource.
//
// A [Service] manages one owner's objects of one kind. A [Plan] runs several in dependency order.
// Neither waits for Azure: call them from a reconciler that watches the objects, as [Client.Watch] arranges.
//
// ASO repeats a whole PUT every hour, at every restart and on every unpause, takes over whatever has the name it is
// given, and deletes the resource with the object. The package answers with four mechanisms:
//
//   - Probe: an object starts on the skip policy, where ASO only reads. Only a definite not-found, or proof that the
//     resource is ours, lets ASO write. It then runs on detach-on-delete, so that losing the object loses nothing.
//   - Seal: a resource that others also write to, or that must not come back, returns to skip for good once it exists.
//   - Fuse: a sealed spec cannot be resolved, so no PUT follows even if its policy is changed.
//   - Nudge: a harmless spec edit makes ASO read or retry now, rather than in an hour.
//
// An object reaches the manage policy only in the moment before the package deletes it.
package asoservice
