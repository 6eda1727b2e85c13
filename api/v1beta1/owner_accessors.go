package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// These implement [Owner].

func (c *AzureCluster) GetConditions() []metav1.Condition    { return c.Status.Conditions }
func (c *AzureCluster) SetConditions(all []metav1.Condition) { c.Status.Conditions = all }
func (c *AzureCluster) State() *OwnerStatus                  { return &c.Status.OwnerStatus }
func (c *AzureCluster) CopyStatus(from Owner)                { c.Status = *from.(*AzureCluster).Status.DeepCopy() }

func (m *AzureMachine) GetConditions() []metav1.Condition    { return m.Status.Conditions }
func (m *AzureMachine) SetConditions(all []metav1.Condition) { m.Status.Conditions = all }
func (m *AzureMachine) State() *OwnerStatus                  { return &m.Status.OwnerStatus }
func (m *AzureMachine) CopyStatus(from Owner)                { m.Status = *from.(*AzureMachine).Status.DeepCopy() }

func (p *AzureMachinePool) GetConditions() []metav1.Condition    { return p.Status.Conditions }
func (p *AzureMachinePool) SetConditions(all []metav1.Condition) { p.Status.Conditions = all }
func (p *AzureMachinePool) State() *OwnerStatus                  { return &p.Status.OwnerStatus }
func (p *AzureMachinePool) CopyStatus(from Owner) {
	p.Status = *from.(*AzureMachinePool).Status.DeepCopy()
}

func (m *AzureMachinePoolMachine) GetConditions() []metav1.Condition    { return m.Status.Conditions }
func (m *AzureMachinePoolMachine) SetConditions(all []metav1.Condition) { m.Status.Conditions = all }
func (m *AzureMachinePoolMachine) State() *OwnerStatus                  { return &m.Status.OwnerStatus }
func (m *AzureMachinePoolMachine) CopyStatus(from Owner) {
	m.Status = *from.(*AzureMachinePoolMachine).Status.DeepCopy()
}
