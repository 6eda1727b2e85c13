package kinds

// These are clusterctl's. Its API package would bring in all of clusterctl.
const (
	// MoveLabel is what clusterctl finds the CRDs to move by.
	MoveLabel = "clusterctl.cluster.x-k8s.io"
	// BlockMoveAnnotation keeps a move waiting.
	BlockMoveAnnotation = MoveLabel + "/block-move"
	// DeleteForMoveAnnotation is on an object that has been copied, and is about to be deleted.
	DeleteForMoveAnnotation = MoveLabel + "/delete-for-move"
)
