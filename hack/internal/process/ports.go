package process

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// Ports hands out loopback ports that stay reserved while their server is down. The zero value is ready to use.
//
// They lie below the range that outgoing connections draw from. A UDP socket on the same number tells other
// stacks, in any process, that one is taken.
type Ports struct {
	mu   sync.Mutex
	held []net.PacketConn
}

// Port is a TCP port on loopback.
type Port int

// Addr returns the port's host:port.
func (p Port) Addr() string { return net.JoinHostPort("127.0.0.1", p.String()) }

func (p Port) String() string { return strconv.Itoa(int(p)) }

// Reserve sets each of ports to a free port.
func (p *Ports) Reserve(ports ...*Port) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for tries := 0; len(ports) > 0; tries++ {
		if tries == 1000 {
			return errors.New("found no free port between 20000 and 32000")
		}
		port := Port(20000 + rand.IntN(12000))
		claim, err := net.ListenPacket("udp", port.Addr())
		if err != nil {
			continue
		}
		p.held = append(p.held, claim)
		if listener, err := net.Listen("tcp", port.Addr()); err == nil && listener.Close() == nil {
			*ports[0], ports = port, ports[1:]
		}
	}
	return nil
}

// Release gives every port back.
func (p *Ports) Release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, claim := range p.held {
		_ = claim.Close() // Nothing was written.
	}
	p.held = nil
}
