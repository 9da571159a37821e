package handlers_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/segue/segue/handlers"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type wrongUpdate struct{ handlers.Base }

func (wrongUpdate) OnUpdate(float64) {}

type wrongResume struct{ handlers.Base }

func (*wrongResume) OnResume(*handlers.Visit) error { return nil }

type pointerUpdate struct{ handlers.Base }

func (*pointerUpdate) OnUpdate(*handlers.Visit, time.Duration) error { return nil }

func TestBadRegistrationsNameTheirCause(t *testing.T) {
	var r handlers.Registry
	hook := func(*handlers.Context) error { return nil }
	require.NoError(t, r.Register("taken", &pointerUpdate{}, handlers.Option{}))
	require.NoError(t, r.OnMapLoaded("taken", hook))
	for _, tc := range []struct {
		err  error
		want string
	}{
		{r.Register("t", nil), `segue: register type "t": the handler is nil`},
		{r.Register("t", (*pointerUpdate)(nil)), "the handler is nil"},
		{r.RegisterFactory("t", nil), "the factory is nil"},
		{r.Register("", handlers.Base{}), "the type is empty"},
		{r.Register("taken", handlers.Base{}), "already has a handler"},
		{r.RegisterFactory("taken", func() handlers.Handler { return handlers.Base{} }), "already has a handler"},
		{r.Register("t", wrongUpdate{}), "must be OnUpdate(*handlers.Visit, time.Duration) error"},
		{r.Register("t", &wrongResume{}), "must be OnResume("},
		{r.Register("t", pointerUpdate{}), "use a *handlers_test.pointerUpdate"},
		{r.Register("t", handlers.Base{}, handlers.Preload("../up.png")), "leaves the asset file system"},
		{r.Register("t", handlers.Base{}, handlers.PreloadFunc(nil)), "PreloadFunc is nil"},
		{r.OnMapLoaded("", hook), "name is empty"},
		{r.OnMapLoaded("cave", nil), "the hook is nil"},
		{r.OnMapLoaded("taken", hook), "already has one"},
	} {
		assert.ErrorContains(t, tc.err, tc.want)
	}
	assert.NoError(t, r.Register("t", handlers.Funcs{}), "a refused registration leaves the type free")
}

func TestFuncsCallsWhatItHas(t *testing.T) {
	var calls []string
	hook := func(name string) handlers.Hook {
		return func(*handlers.Context) error { calls = append(calls, name); return nil }
	}
	for _, f := range []handlers.Funcs{{}, {
		Enter: hook("enter"), Exit: hook("exit"),
		Update: func(*handlers.Visit, time.Duration) error { return hook("update")(nil) },
		Resume: func(_ *handlers.Visit, from string, _ any) error { return hook(from)(nil) },
	}} {
		for _, err := range []error{f.OnEnter(nil), f.OnUpdate(nil, 0), f.OnResume(nil, "pause", nil), f.OnExit(nil)} {
			assert.NoError(t, err)
		}
	}
	assert.Equal(t, []string{"enter", "update", "pause", "exit"}, calls)
}
