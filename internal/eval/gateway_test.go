package eval_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/client"
)

// gatewayHost has no address. Only the test's own proxy knows it.
const gatewayHost = "gateway.test"

// cloud answers for the stub model as Bedrock and Vertex AI do, and hands out tokens for the made-up sign-ins.
func (w *world) cloud(rw http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == "/token":
		rw.Header().Set("Content-Type", "application/json")
		fmt.Fprint(rw, `{"access_token": "google-token", "expires_in": 3600}`)
	case path == "/federation/credentials" && r.Header.Get("X-Amz-Sso_bearer_token") == madeUpKey:
		const answer = `{"roleCredentials": {"accessKeyId": "SSOKEY", "secretAccessKey": "s", "sessionToken": "t", "expiration": %d}}`
		fmt.Fprintf(rw, answer, time.Now().Add(time.Hour).UnixMilli())
	case strings.HasSuffix(path, ":streamRawPredict"):
		r.URL.Path += "/messages"
		w.model.ServeHTTP(rw, r)
	case strings.HasSuffix(path, "/invoke-with-response-stream"):
		w.bedrockStream(rw, r)
	case strings.HasSuffix(path, "/converse-stream"): // the stub does not speak this API, and only tells who asked
		signer := client.Between(r.Header.Get("Authorization"), "Credential=", "/")
		rw.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
		rw.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(rw, `{"message": "%s may not"}`, strings.ToLower(signer)) // as it is, eval would hide it
	default:
		w.model.ServeHTTP(rw, r)
	}
}

// bedrockStream wraps each event of the Messages API in a frame of AWS's binary stream.
func (w *world) bedrockStream(rw http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte("{"), []byte(`{"stream": true, `), 1)))
	r.URL.Path += "/messages"
	events := httptest.NewRecorder()
	w.model.ServeHTTP(events, r)

	const headers = "\x0b:event-type\x07\x00\x05chunk" + "\x0d:message-type\x07\x00\x05event"
	const lengthsAndSums = 16
	rw.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	for line := range strings.Lines(events.Body.String()) {
		if event, ok := strings.CutPrefix(line, "data: "); ok {
			content := headers + `{"bytes": "` + base64.StdEncoding.EncodeToString([]byte(event)) + `"}`
			frame := binary.BigEndian.AppendUint32(nil, uint32(len(content)+lengthsAndSums))
			frame = binary.BigEndian.AppendUint32(frame, uint32(len(headers)))
			frame = append(binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)), content...)
			_, _ = rw.Write(binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)))
		}
	}
}

// behindProxy puts the model on a TLS server that only a proxy with a password leads to. The project's folder
// gets the authority as ca.pem, and a client's certificate as client.pem and client.key.
func (w *world) behindProxy(clients tls.ClientAuthType) {
	authority := w.certificate("ca", &x509.Certificate{IsCA: true, KeyUsage: x509.KeyUsageCertSign}, nil)
	w.certificate("client", &x509.Certificate{}, authority)
	own := w.certificate("gateway", &x509.Certificate{DNSNames: []string{gatewayHost}}, authority)

	gateway := httptest.NewUnstartedServer(w.model)
	gateway.TLS = &tls.Config{Certificates: []tls.Certificate{*own}, ClientAuth: clients, ClientCAs: x509.NewCertPool()}
	gateway.TLS.ClientCAs.AddCert(authority.Leaf)
	gateway.Config.ErrorLog = log.New(io.Discard, "", 0)
	gateway.StartTLS()
	w.Cleanup(gateway.Close)

	w.env[0] = strings.Replace(w.env[0], w.server.URL, "https://"+gatewayHost, 1)
	w.env = append(w.env, "HTTPS_PROXY="+strings.Replace(w.server.URL, "//", "//me:proxy-password@", 1))
	signedIn := "Basic " + base64.StdEncoding.EncodeToString([]byte("me:proxy-password"))
	w.handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.Host != gatewayHost+":443" || r.Header.Get("Proxy-Authorization") != signedIn {
			rw.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		tunnel(rw, gateway.Listener.Addr().String())
	})
}

func tunnel(rw http.ResponseWriter, address string) {
	far, err := net.Dial("tcp", address)
	if err != nil {
		rw.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(rw).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// certificate writes NAME.pem and NAME.key. Without a signer, the certificate signs itself.
func (w *world) certificate(name string, template *x509.Certificate, signer *tls.Certificate) *tls.Certificate {
	must := func(err error) {
		if err != nil {
			w.Fatal(err)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(err)
	template.Subject.CommonName, template.BasicConstraintsValid = name, true
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	must(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(err)
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})
	must(os.WriteFile(filepath.Join(w.dir, name+".pem"), certificatePEM, 0o600))
	must(os.WriteFile(filepath.Join(w.dir, name+".key"), keyPEM, 0o600))
	pair, err := tls.X509KeyPair(certificatePEM, keyPEM)
	must(err)
	return &pair
}
