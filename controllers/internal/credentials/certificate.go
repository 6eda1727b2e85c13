package credentials

import (
	"crypto/tls"
	"encoding/asn1"
	"errors"
	"io"
	"os"
)

const maxCertificateSize = 1 << 20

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

// readCertificate refuses any other file: its content goes into the cluster's namespace, and the manager's pod
// also holds a service account token and the webhook's key.
func readCertificate(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("the manager's pod has no such file; mount the certificate there")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxCertificateSize))
	if err = errors.Join(err, file.Close()); err == nil && !isCertificateBundle(data) {
		return nil, errors.New("the file must hold a certificate and its private key, as PEM or PKCS #12")
	}
	return data, err
}
