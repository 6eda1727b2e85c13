// Package asoservice keeps Azure resources as pure functions ask for them, through Azure Service Operator (ASO),
// without ever taking over, recreating or leaking one.
//
// A [Service] manages one owner's objects of one kind. A [Plan] runs several in dependency order.
// Neither waits for Azure: call them from a reconciler that watches the objects, as [Client.Watch] arranges.
//
// Left alone, ASO repeats a whole PUT every hour and at every restart, takes over whatever has the name it is given,
// and deletes the resource with the object. So here an object rests read-only, and leaves that only for one request:
//
//	rest ──(a difference, or a deletion)──> read ──> prove ──> merge ──> write once ──> rest
//
// Every write and deletion rests on a fresh read, and on a proof that the resource is the owner's or does not exist.
// It leaves a log line, and an event on the owner, that name both.
package asoservice
