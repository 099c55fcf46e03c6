/** The program of a Python session. It talks to the host in lines of JSON on descriptor 3, one line each in turn. */
export const PYTHON_KERNEL = String.raw`
import ast, importlib, inspect, json, linecache, os, random, sys, threading, time, traceback, types

# Calls from threads are sent together once no new call has come for this long.
GATHER_SECONDS = 0.02

os.set_inheritable(3, False)
reader, writer = open(3, "rb"), open(3, "wb", closefd=False)
talking, pending = threading.Lock(), []
main = types.ModuleType("__main__")
kernel, sys.modules["__main__"] = sys.modules["__main__"], main
pid = os.getpid()
# A session that is rebuilt then draws the same numbers.
random.seed(0)


def exchange(message):
    sys.stdout.flush()
    writer.write(json.dumps(message).encode() + b"\n")
    writer.flush()
    return json.loads(reader.readline())


def call(name, arguments):
    if os.getpid() != pid:
        raise RuntimeError(name + "() works in threads, but not in other processes.")
    own = [{"name": name, "argument": json.loads(json.dumps(one, allow_nan=False))} for one in arguments]
    pending.extend(own)
    with talking:
        if any("answer" not in one for one in own):
            threaded, seen = threading.active_count() > 1, 0
            while threaded and seen < len(pending):
                seen = len(pending)
                time.sleep(GATHER_SECONDS)
            calls = pending[:]
            del pending[: len(calls)]
            for one, answer in zip(calls, exchange({"calls": calls, "isThreaded": threaded})["answers"]):
                one["answer"] = answer
    for one in own:
        if "error" in one["answer"]:
            raise RuntimeError(one["answer"]["error"])
    return [one["answer"].get("value") for one in own]


def each(name, given, argument_of):
    if isinstance(given, (list, tuple, types.GeneratorType)):
        return call(name, [argument_of(one) for one in given])
    return call(name, [argument_of(given)])[0]


def llm(prompt, options=None, **more):
    return each("llm", prompt, lambda one: {**(options or {}), **more, "prompt": one})


def delegate(task=None, **more):
    return each("delegate", task, lambda one: {**(one if isinstance(one, dict) else {"task": one}), **more})


def evaluate(node, name, mode):
    code = compile(node, name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    value = eval(code, main.__dict__)
    return importlib.import_module("asyncio").run(value) if code.co_flags & inspect.CO_COROUTINE else value


def run(code, name):
    linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    importlib.invalidate_caches()
    try:
        cell = compile(code, name, "exec", ast.PyCF_ONLY_AST)
        last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
        evaluate(cell, name, "exec")
        value = last and evaluate(ast.Expression(last.value), name, "eval")
        if value is not None:
            print(repr(value))
    except SystemExit as exit:
        return "It exited with status %s." % exit.code if exit.code else None
    except BaseException as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        return "".join(traceback.format_exception_only(type(error), error) + traceback.format_list(frames[-4:])).strip()


main.llm, main.delegate = llm, delegate
job, number = json.loads(reader.readline()), 0
while True:
    number += 1
    error = run(job["code"].lstrip("\ufeff"), "<cell %d>" % number)
    if os.getpid() != pid:
        os._exit(0)
    with talking:
        job = exchange({"calls": [], "error": error})
`;
