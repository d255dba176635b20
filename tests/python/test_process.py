"""Nothing ends or hangs the interpreter: threads, forks, signals, other libraries or many flows."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ninefold

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither fork nor this signal")


def test_threads_that_share_a_flow_take_turns(any_channel):
    shared = ninefold.Simulation(any_channel)

    def work(_):
        for _ in range(5):
            shared.advance(7)
            assert np.isfinite(shared.fields().ux).all()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
    alone = ninefold.Simulation(any_channel)
    alone.advance(140)
    assert np.array_equal(shared.fields().ux, alone.fields().ux)


def test_another_thread_runs_while_a_call_works(channel):
    # The call ends only once the other thread has got to blow the flow up.
    flow = ninefold.Simulation(channel)
    threading.Timer(0.2, flow.set, kwargs={"push": 1e5}).start()
    with pytest.raises(ninefold.Diverged):
        flow.advance(10**12)


@posix_only
def test_ctrl_c_ends_every_long_call_and_loses_nothing(python):
    printed = python("""
        import os, signal, sys, threading, warnings
        import ninefold

        warnings.simplefilter("ignore")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        endless = ninefold.Case.load(sys.argv[1]).set("run.time", 1e6)
        flow = ninefold.Simulation(endless)
        batch = ninefold.Batch(endless, 3)
        for call in [
            lambda: flow.advance(10**12),
            lambda: batch.advance(10**12),
            lambda: ninefold.converge(endless),
            lambda: ninefold.run(endless, "run"),
        ]:
            threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
            try:
                call()
            except KeyboardInterrupt:
                print("interrupted")
        flow.advance(1)
        stopped = ninefold.open("run").summary
        resumed = ninefold.run(endless.set("run.steps", stopped["steps"] + 5), "run", resume=True)
        print(stopped["status"], resumed["steps"] - stopped["steps"])
    """)
    assert printed.split() == ["interrupted"] * 5 + ["5"]


@posix_only
def test_a_large_batch_is_whole_after_ctrl_c(python):
    python("""
        import os, signal, sys, threading
        import numpy as np
        import ninefold

        signal.signal(signal.SIGINT, signal.default_int_handler)
        case = ninefold.Case.load(sys.argv[1]).set("solver.backend", "cpu")
        lone = ninefold.Simulation(case)
        batch = ninefold.Batch(case, 5_000_000 // np.prod(lone.shape))
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            batch.advance(10**12)
        except KeyboardInterrupt:
            pass
        [step] = set(batch.step)
        assert step > 0
        lone.advance(step)
        np.testing.assert_allclose(batch.fields(len(batch) - 1).ux, lone.fields().ux, atol=1e-6)
    """)


@posix_only
def test_a_forked_process_can_make_its_own_flows_but_not_on_a_gpu(python):
    printed = python("""
        import multiprocessing, sys, warnings
        import ninefold

        warnings.simplefilter("ignore")
        case = ninefold.Case.load(sys.argv[1]).set("output.image", [{"every": 2, "animation": "gif"}])
        on_gpu = case.copy().set("solver.backend", "gpu")
        inherited = [ninefold.Simulation(case), ninefold.Batch(case, 2), ninefold.Simulation(on_gpu)]

        def work(folder):
            batch = ninefold.Batch(case, 2)
            batch.advance(50)
            return batch.fields()[1].to_png(), ninefold.run(case, folder)["bodies"]

        def refusals(_):
            messages = []
            for call in [flow.fields for flow in inherited] + [lambda: ninefold.Simulation(on_gpu)]:
                try:
                    call()
                except ninefold.MachineError as error:
                    messages.append("fork" in str(error))
            del call
            inherited.clear()
            return messages

        expected = work("parent")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, ["first", "second"]) == [expected] * 2, pool.apply(refusals, [0]) == [True] * 4)
        for flow in inherited:
            flow.advance(5)
    """)
    assert printed.split() == ["True", "True"]


@pytest.mark.parametrize("imports", ["h5py, ninefold", "ninefold, h5py"])
def test_h5py_and_the_solver_share_a_process(python, imports):
    printed = python(f"""
        import sys
        import {imports}

        case = ninefold.Case.load(sys.argv[1])
        with h5py.File("own.h5", "w") as own:
            ninefold.run(case, "run")
            ninefold.run(case.set("run.time", 9), "run", resume=True)
            with h5py.File("run/fields.h5") as fields:
                own["time"] = fields["time"][-1]
            print(own["time"][()])
    """)
    assert printed.strip() == "9.0"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(("backend", "count"), [("cpu", 1000), ("gpu", 60)])
def test_flows_that_are_dropped_leave_nothing_behind(python, backend, count):
    printed = python(f"""
        import os, sys, time
        import ninefold

        case = ninefold.Case.load(sys.argv[1]).set("solver.backend", "{backend}")
        case.set("boundary.left.flow_rate", "rate")

        def use(count):
            for _ in range(count):
                flow = ninefold.Simulation(case)
                flow.advance(2)
                flow.restore(flow.save())
            del flow
            time.sleep(0.5)
            with open("/proc/self/statm") as pages:
                resident = int(pages.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            return resident, len(os.listdir("/proc/self/fd")), len(os.listdir("/proc/self/task"))

        before = use({count} // 2)
        print(*(after - earlier for earlier, after in zip(before, use({count}))))
    """)
    memory, files, threads = map(int, printed.split())
    assert memory < 8e6 and files <= 0 and threads <= 0


@posix_only
def test_the_interpreter_exits_cleanly_while_threads_are_at_work_on_a_gpu(python):
    python("""
        import os, signal, sys, threading, time, warnings
        import ninefold

        warnings.simplefilter("ignore")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        case = ninefold.Case.load(sys.argv[1]).set("solver.backend", "gpu").set("run.time", 1e6)
        threading.Thread(target=ninefold.Simulation(case).advance, args=[10**12], daemon=True).start()
        threading.Thread(target=ninefold.run, args=[case, "run"], daemon=True).start()
        while not os.path.exists("run/series.csv"):
            time.sleep(0.01)
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            while True:
                ninefold.Simulation(case.copy().set("domain.cells", [3000, 1000]))
        except KeyboardInterrupt:
            pass
    """)
    assert ninefold.open("run").summary["status"] == "interrupted"
