package remote

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"syscall/js"
)

// resolve takes a relative address from the page's.
func resolve(address string) (*url.URL, error) {
	page := new(url.URL)
	if location := js.Global().Get("location"); location.Truthy() {
		var err error
		if page, err = url.Parse(location.Get("href").String()); err != nil {
			return nil, err
		}
		page.RawQuery = ""
	}
	return page.Parse(address)
}

// askFresh gets past the browser's cache. A header would make the browser ask
// another origin for permission first, which few static hosts give.
func askFresh(r *http.Request) {
	r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&fresh="+rand.Text(), "&")
}
