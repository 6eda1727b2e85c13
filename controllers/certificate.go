package controllers

import (
	"crypto/tls"
	"encoding/asn1"
)

// isCertificateBundle reports whether data is a certificate with its key, as PEM or as PKCS #12.
func isCertificateBundle(data []byte) bool {
	if _, err := tls.X509KeyPair(data, data); err == nil {
		return true
	}
	var pfx struct {
		Version  int
		AuthSafe asn1.RawValue
		MAC      asn1.RawValue `asn1:"optional"`
	}
	_, err := asn1.Unmarshal(data, &pfx)
	return err == nil && pfx.Version == 3
}
