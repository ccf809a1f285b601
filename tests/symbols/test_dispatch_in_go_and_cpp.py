"""Which methods a call can reach: by Go's implicit interfaces, and by C++'s virtual methods."""

GO = """package app

type Runner interface {
	Run(times int)
	Stop()
}
type Job struct{}
type Half struct{}
type Odd struct{}
type Base struct{}
type Whole struct{ Base }

func (Job) Run(times int)   {}
func (Job) Stop()           {}
func (Half) Run(times int)  {}
func (Odd) Run(name string) {}
func (Odd) Stop()           {}
func (Base) Run(times int)  {}
func (Whole) Stop()         {}
"""
CPP = """class Item { public: virtual int price(); int weight(); };
class Gift : public Item { public: int price(); int weight(); };
"""


def overriding(repo, symbol):
    return sorted(each["name"] for each in repo.json("blast", symbol)["overridden_by"])


def test_a_go_method_implements_an_interface_if_its_type_or_an_embedder_has_every_method(repo):
    repo.commit({"go.mod": b"module example.com/app\n", "a.go": GO.encode()})
    assert overriding(repo, "a.go::Runner.Run") == ["Base.Run", "Job.Run"]


def test_only_a_virtual_cpp_method_is_overridden(repo):
    repo.commit({"a.cc": CPP.encode()})
    assert overriding(repo, "a.cc::Item.price") == ["Gift.price"]
    assert overriding(repo, "a.cc::Item.weight") == []
