package specs

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const objectHashLength = 10

var illegalInObjectName = regexp.MustCompile(`[^a-z0-9]+`)

// ObjectName returns the name of the ASO object for an Azure resource of a cluster.
// It is a DNS label, and ignores the letter case of the ID as Azure does.
func ObjectName(clusterName, armID string) string {
	id := strings.ToLower(armID)
	sum := sha256.Sum256([]byte(clusterName + "\x00" + id))
	readable := strings.Trim(illegalInObjectName.ReplaceAllString(nameOf(id), "-"), "-")
	readable = readable[:min(len(readable), validation.DNS1123LabelMaxLength-objectHashLength-1)]
	name := strings.TrimRight(readable, "-") + "-" + hex.EncodeToString(sum[:])[:objectHashLength]
	return strings.TrimLeft(name, "-")
}

// objectMeta returns the metadata of the ASO object for an Azure ID.
func objectMeta(clusterName, namespace, id string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:        ObjectName(clusterName, id),
		Namespace:   namespace,
		Annotations: map[string]string{genruntime.ResourceIDAnnotation: id},
	}
}

// readPins decodes an object's pinned defaults. Without the annotation they are the zero value.
func readPins[P any](obj infrav1.Rememberer) (P, *field.Error) {
	var pins P
	text, ok := infrav1.Recall(obj, infrav1.PinnedAnnotation)
	if !ok {
		return pins, nil
	}
	if err := json.Unmarshal([]byte(text), &pins); err != nil {
		path := field.NewPath("metadata", "annotations").Key(infrav1.PinnedAnnotation)
		return pins, field.Invalid(path, text, fmt.Sprintf("cannot be read (%v); restore the value that the controller wrote", err))
	}
	return pins, nil
}

// encodePins is the inverse of readPins.
func encodePins[P any](pins P) string {
	text, err := json.Marshal(pins)
	if err != nil {
		panic(fmt.Sprintf("pins hold only strings, numbers and booleans, yet: %v", err))
	}
	return string(text)
}
