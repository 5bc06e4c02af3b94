package spec

// Grant is the way in which a sign-in gets its tokens.
type Grant string

const (
	// AuthorizationCode, the default, has a person sign in with a browser.
	AuthorizationCode Grant = ""
	// ClientCredentials is for machines: it needs no browser and no login.
	ClientCredentials Grant = "client_credentials"
)

// OAuth says how to sign in to a remote server.
type OAuth struct {
	// Shared has mcpsw hold one sign-in for all clients. The loader also sets it for ClientCredentials.
	Shared bool
	// Account keeps two sign-ins to one URL apart.
	Account string
	Grant   Grant

	ClientID          string
	ClientMetadataURL string
	// ClientSecret and PrivateKey are each empty, or exactly one reference. The key is PEM text.
	ClientSecret, PrivateKey Text

	Scopes       []string
	CallbackPort int
	RedirectURI  string

	Issuer   string
	Resource string
	// OmitResource is resource = false.
	OmitResource bool
	// Params are added to the authorization request, in this order.
	Params []Param
}

// Param is one parameter of an authorization request.
type Param struct {
	Name, Value string
}

// Account is empty unless the server's oauth block names one.
func (s Server) Account() string {
	if s.OAuth == nil {
		return ""
	}
	return s.OAuth.Account
}
