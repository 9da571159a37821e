package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/segue/segue/asset/pack/internal/index"
)

// host downloads from a pack's folder. It is safe from any goroutine.
type host struct {
	folder *url.URL
	client *http.Client
	opts   Options
}

func newHost(address string, opts Options) (*host, error) {
	folder, err := resolve(address)
	if err != nil {
		return nil, err
	}
	if folder.Scheme != "http" && folder.Scheme != "https" || folder.Host == "" {
		return nil, fmt.Errorf("the address %q must start with http:// or https://", folder.Redacted())
	}
	if strings.HasSuffix(folder.Path, "/"+index.Name) {
		folder = folder.JoinPath("..")
	}
	client := *opts.Client
	client.Transport = newStallGuard(client.Transport, opts.Stall)
	return &host{folder, &client, opts}, nil
}

// missing is a host's way to say that it has no such file.
type missing string

func (m missing) Error() string { return string(m) }
func (missing) Unwrap() error   { return fs.ErrNotExist }

const errWebPage missing = "the host answered with a web page, as some do for a missing file"

func (h *host) index(ctx context.Context) (index.Index, error) {
	request, err := h.request(ctx, index.Name)
	if err != nil {
		return nil, err
	}
	askFresh(request.Request)
	content, err := h.download(request, func(body io.Reader) ([]byte, error) {
		content, err := index.ReadFile(body)
		if err == nil && isMarkup(content) {
			err = errWebPage
		}
		return content, err
	})
	if err != nil {
		return nil, err
	}
	x, err := index.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", public(request.URL), err)
	}
	return x, nil
}

func (h *host) file(ctx context.Context, e index.Entry) ([]byte, error) {
	request, err := h.request(ctx, e.Hash.Path())
	if err != nil {
		return nil, err
	}
	content, err := h.download(request, func(body io.Reader) ([]byte, error) {
		buffered := bufio.NewReader(body)
		start, _ := buffered.Peek(64) // a page may be longer than the file; an error comes again below
		page := isWebPage(start)
		content, err := e.ReadContent(ctx, buffered)
		if page && errors.Is(err, index.ErrDamaged) {
			err = errWebPage
		}
		return content, err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; if the pack has been deployed anew, start the game again", err)
	}
	return content, err
}

func isMarkup(content []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(content, "\ufeff \t\r\n"), []byte("<"))
}

func isWebPage(start []byte) bool {
	return strings.HasPrefix(http.DetectContentType(bytes.TrimLeft(start, "\ufeff")), "text/html")
}

func (h *host) request(ctx context.Context, name string) (*retryablehttp.Request, error) {
	return retryablehttp.NewRequestWithContext(ctx, http.MethodGet, h.folder.JoinPath(name).String(), nil)
}

// download has read take the body of a good answer. If that fails, the request
// is retried like one that failed to connect.
func (h *host) download(request *retryablehttp.Request, read func(io.Reader) ([]byte, error)) (content []byte, err error) {
	request.SetResponseHandler(func(response *http.Response) (err error) {
		if response.StatusCode != http.StatusOK {
			return statusError(response.StatusCode)
		}
		content, err = read(response.Body)
		return err
	})
	client := retryablehttp.Client{
		HTTPClient:   h.client,
		RetryMax:     h.opts.Retries,
		RetryWaitMin: h.opts.Backoff,
		RetryWaitMax: 20 * h.opts.Backoff,
		Backoff:      boundedBackoff,
		CheckRetry:   new(retryPolicy).check,
		ErrorHandler: giveUp,
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", public(request.URL), err)
	}
	_ = response.Body.Close() // it has been read
	return content, nil
}

func statusError(code int) error {
	text := strings.TrimSpace(fmt.Sprintf("the host answered %d %s", code, http.StatusText(code)))
	switch code {
	case http.StatusNotFound, http.StatusGone:
		return missing(text)
	case http.StatusForbidden:
		return missing(text + ", as some do for a missing file")
	}
	return errors.New(text)
}

// retryPolicy belongs to one download.
type retryPolicy struct{ stalls int }

func (p *retryPolicy) check(ctx context.Context, response *http.Response, err error) (bool, error) {
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, errStalled):
		p.stalls++
		return p.stalls < 2, nil
	case response == nil:
	case response.StatusCode == http.StatusRequestTimeout:
		return true, nil
	case response.StatusCode != http.StatusOK:
		err = nil // the status decides
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// boundedBackoff does not let a host's Retry-After hold a loading screen for hours.
func boundedBackoff(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	return min(retryablehttp.DefaultBackoff(least, most, attempt, response), most)
}

// giveUp words the last failure.
func giveUp(response *http.Response, err error, attempts int) (*http.Response, error) {
	if response != nil {
		_ = response.Body.Close()
	}
	if named := new(url.Error); errors.As(err, &named) {
		err = named.Err // without the address, whose query may be a secret
	}
	if err == nil {
		err = statusError(response.StatusCode)
	}
	if attempts > 1 {
		err = fmt.Errorf("%w (tried %d times)", err, attempts)
	}
	return nil, err
}

// public returns an address without what may be secret, for messages.
func public(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}
