package tracker

import (
	"sync"
	"time"

	"github.com/segue/segue/asset"
)

// agePerAsset is how much older the live page's list may be for each asset in it,
// beyond a second. So listing takes a small share of a core, however long it is.
const agePerAsset = 200 * time.Microsecond

// residentList is the latest list of resident assets. Recording never touches it.
type residentList struct {
	mu     sync.Mutex
	cache  *asset.Cache // nil if there is none, and once detached
	list   []asset.Info // never changed, only replaced
	number int          // of the listing, from 1
	listed time.Time
}

// read returns a list no older than maxAge, and its number.
func (l *residentList) read(maxAge time.Duration) (list []asset.Info, number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cache != nil && time.Since(l.listed) >= maxAge {
		l.list, l.listed = l.cache.Resident(), time.Now()
		l.number++
	}
	return l.list, l.number
}

// recent is read for the live page.
func (l *residentList) recent() (list []asset.Info, number int) {
	list, _ = l.read(never)
	return l.read(time.Second + time.Duration(len(list))*agePerAsset)
}

// freeze lists the assets for the last time.
func (l *residentList) freeze() {
	l.read(0)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cache = nil
}
