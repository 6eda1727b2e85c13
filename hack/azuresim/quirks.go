package azuresim

// The methods in this file make the simulator break an assumption about Azure, to show that the self-test notices.

// ReplaceOnPut makes a PUT of a compute resource under prefix drop what it omits, as a network PUT does.
func (c *Cloud) ReplaceOnPut(prefix string) (remove func()) {
	return addRule(c, &c.store.replacing, prefix, true)
}

// Hide leaves a field out of what a GET under prefix answers.
func (c *Cloud) Hide(prefix, path string) (remove func()) { return addRule(c, &c.hidden, prefix, path) }
