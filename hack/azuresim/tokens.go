package azuresim

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// tokenService stands in for Entra's client credentials flow.
type tokenService struct {
	mu      sync.Mutex
	secrets map[string]string // By client ID, where fixed.
	grants  map[string]grant  // By token.
	callers map[string]string // By subscription, where only one client may act.
}

type grant struct {
	clientID string
	secret   string // Empty for an assertion.
	armHost  string
}

func newTokenService() *tokenService {
	return &tokenService{secrets: map[string]string{}, grants: map[string]grant{}, callers: map[string]string{}}
}

// SetClientSecret makes secret the only one that is valid for a client. Tokens that were issued for another stop
// working. Until it is called, any secret is valid. Assertions are always valid.
func (c *Cloud) SetClientSecret(clientID, secret string) {
	c.tokens.mu.Lock()
	defer c.tokens.mu.Unlock()
	c.tokens.secrets[strings.ToLower(clientID)] = secret
}

// AuthorizeOnly refuses every other client's requests in a subscription.
func (c *Cloud) AuthorizeOnly(subscriptionID, clientID string) {
	c.tokens.mu.Lock()
	defer c.tokens.mu.Unlock()
	c.tokens.callers[keyOf("/subscriptions/"+subscriptionID)] = clientID
}

func (t *tokenService) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /common/discovery/instance", serveInstanceDiscovery)
	mux.HandleFunc("GET /{tenant}/v2.0/.well-known/openid-configuration", serveOpenIDConfiguration)
	mux.HandleFunc("POST /{tenant}/oauth2/v2.0/token", t.serveToken)
	return mux
}

func serveInstanceDiscovery(w http.ResponseWriter, r *http.Request) {
	authority, err := url.Parse(r.FormValue("authorization_endpoint"))
	if err != nil || armHostOf[authority.Hostname()] == "" {
		writeOAuthError(w, http.StatusBadRequest, "invalid_instance", "AADSTS50049: The instance is unknown.")
		return
	}
	tenant, _, _ := strings.Cut(strings.TrimPrefix(authority.Path, "/"), "/")
	writeJSON(w, http.StatusOK, Document{
		"tenant_discovery_endpoint": "https://" + authority.Host + "/" + tenant + "/v2.0/.well-known/openid-configuration",
		"api-version":               "1.1",
		"metadata": []Document{{
			"preferred_network": authority.Host, "preferred_cache": authority.Host, "aliases": []string{authority.Host},
		}},
	})
}

func serveOpenIDConfiguration(w http.ResponseWriter, r *http.Request) {
	authority := "https://" + r.Host + "/" + r.PathValue("tenant")
	writeJSON(w, http.StatusOK, Document{
		"issuer":                 authority + "/v2.0",
		"authorization_endpoint": authority + "/oauth2/v2.0/authorize",
		"token_endpoint":         authority + "/oauth2/v2.0/token",
	})
}

func (t *tokenService) serveToken(w http.ResponseWriter, r *http.Request) {
	asked := grant{r.PostFormValue("client_id"), r.PostFormValue("client_secret"), armHostOf[r.TLS.ServerName]}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case r.PostFormValue("grant_type") != "client_credentials" || asked.clientID == "":
		writeOAuthError(w, http.StatusBadRequest, "invalid_request", "AADSTS900144: client_id and the grant type client_credentials are required.")
	case asked.secret == "" && r.PostFormValue("client_assertion") == "":
		writeOAuthError(w, http.StatusUnauthorized, "invalid_client", "AADSTS7000216: client_secret or client_assertion is required.")
	case !t.valid(asked):
		writeOAuthError(w, http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret for the app "+asked.clientID+".")
	default:
		token := rand.Text()
		t.grants[token] = asked
		writeJSON(w, http.StatusOK, Document{"token_type": "Bearer", "access_token": token, "expires_in": 86399})
	}
}

func writeOAuthError(w http.ResponseWriter, status int, code, description string) {
	writeJSON(w, status, Document{"error": code, "error_description": description})
}

func (t *tokenService) valid(g grant) bool {
	secret, fixed := t.secrets[strings.ToLower(g.clientID)]
	return !fixed || g.secret == "" || g.secret == secret
}

// authenticate returns the client that a request's bearer token was issued to.
func (t *tokenService) authenticate(r *http.Request) (clientID string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	g, issued := t.grants[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	if !issued || !t.valid(g) || g.armHost != r.TLS.ServerName {
		return g.clientID, errorCode{http.StatusUnauthorized, "InvalidAuthenticationToken"}.errorf(
			"The access token is missing, revoked or from another cloud.")
	}
	if only := nearest(t.callers, keyOf(r.URL.Path)); only != "" && !strings.EqualFold(only, g.clientID) {
		return g.clientID, errorCode{http.StatusForbidden, "AuthorizationFailed"}.errorf("The client %s has no role in this subscription.", g.clientID)
	}
	return g.clientID, nil
}
