package tiled_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/tiled"
)

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestStatedBytesAreRealBytes(t *testing.T) {
	properties := func(n int) string {
		return "<properties>" + numbered(n, `<property name="p%d" type="int" value="1"/>`) + "</properties>"
	}
	many := func(object string) string { return tmx("", objects(strings.Repeat(object, 1000))) }
	long := strings.Repeat("word ", 200)
	for name, content := range map[string]string{
		"cells":                form{encoding: "base64", compression: "zlib"}.finite(t, 512, make([]tiled.GID, 512*512)...),
		"objects":              many(`<object name="rock"/>`),
		"one property":         many("<object>" + properties(1) + "</object>"),
		"ten properties":       many("<object>" + properties(10) + "</object>"),
		"the map's properties": tmx("", properties(5000)+objects("")),
		"members and items":    many(`<object><properties><property name="l" type="list"><item type="class">` + properties(2) + `</item></property></properties></object>`),
		"points":               many(`<object><polygon points="` + strings.Repeat("1,2 ", 100) + `"/></object>`),
		"text":                 many(`<object><text>` + long + `</text></object>`),
		"shared by a template": many(`<object template="t.tx"/>`),
		"tiles": embedded(numbered(1000, `<tile id="%d"><image source="../art/rock.png"/>`+properties(2)+
			`<objectgroup><object/></objectgroup></tile>`)),
	} {
		t.Run(name, func(t *testing.T) {
			template := "<template><object>" + properties(10) + `<polygon points="` + strings.Repeat("1,2 ", 100) + `"/></object></template>`
			c := newCache(t, files{"maps/m.tmx": content, "maps/t.tx": template}.over(t))
			before := heapBytes()
			_, err := load[*tiled.Map](c, "maps/m.tmx")
			require.NoError(t, err)
			held := heapBytes() - before
			var stated int64
			for _, info := range c.Resident() {
				stated += info.Bytes
			}
			assert.InEpsilon(t, held, stated, 0.2)
		})
	}
}
