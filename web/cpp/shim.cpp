// Luau raises errors as C++ exceptions, and Debian's libc++abi for WebAssembly is built without them. This is the part
// of the Itanium C++ ABI that Luau uses, on top of WebAssembly's own `throw`.
#include <cstdint>
#include <cstdlib>
#include <typeinfo>

namespace {

// Lies in memory just before the object that is thrown.
struct alignas(16) Header {
    const std::type_info* type;
    void* (*destroy)(void*);
    // The exception that was being handled when this one was caught.
    Header* outer;
};

Header* innermost_caught;

uint32_t read_unsigned(const uint8_t*& at) {
    uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *at++;
        value |= uint32_t(byte & 127) << shift;
        if (byte < 128) return value;
    }
}

int32_t read_signed(const uint8_t*& at) {
    const uint8_t* first = at;
    const uint32_t value = read_unsigned(at);
    const int spare_bits = 32 - 7 * int(at - first);
    return spare_bits > 0 ? int32_t(value << spare_bits) >> spare_bits : int32_t(value);
}

// The type_info of a class with one base. Luau's exceptions have no more, so a base is at its object's address.
struct DerivedTypeInfo {
    const void* vtable;
    const char* name;
    const std::type_info* base;
};
struct Base {};
struct Derived : Base {};

bool is_a(const std::type_info* type, const std::type_info* wanted) {
    const void* vtable_of_derived = reinterpret_cast<const DerivedTypeInfo*>(&typeid(Derived))->vtable;
    while (*type != *wanted) {
        const auto* info = reinterpret_cast<const DerivedTypeInfo*>(type);
        if (info->vtable != vtable_of_derived) return false;
        type = info->base;
    }
    return true;
}

// Finds the `catch` clause for a type in a function's exception table. With 0, the function throws it on.
uintptr_t select_clause(const uint8_t* table, uintptr_t landing_pad, const std::type_info* thrown) {
    constexpr uint8_t OMITTED = 0xff;
    // The encoding of the landing pads' start, which WebAssembly always omits.
    const uint8_t* at = table + 1;
    const std::type_info* const* types = nullptr;
    if (*at++ != OMITTED) {
        const uint32_t offset = read_unsigned(at);
        types = reinterpret_cast<const std::type_info* const*>(at + offset);
    }
    // The encoding of the call sites.
    at++;
    const uint32_t sites_length = read_unsigned(at);
    const uint8_t* actions = at + sites_length;
    uint32_t action = 0;
    for (uintptr_t site = 0; site <= landing_pad; site++) {
        read_unsigned(at);
        action = read_unsigned(at);
    }
    if (action == 0 || !types) return 0;

    for (at = actions + action - 1;;) {
        const int32_t clause = read_signed(at);
        // A null type is `catch (...)`.
        if (clause > 0 && (!types[-clause] || is_a(thrown, types[-clause]))) return clause;
        const uint8_t* link = at;
        const int32_t to_next = read_signed(at);
        if (to_next == 0) return 0;
        at = link + to_next;
    }
}

} // namespace

extern "C" {

// The compiler fills in the first two fields before it calls the personality, and reads the third afterwards.
struct {
    uintptr_t landing_pad;
    const uint8_t* table;
    uintptr_t selector;
} __wasm_lpad_context;

int _Unwind_CallPersonality(void* thrown) {
    auto& context = __wasm_lpad_context;
    context.selector = select_clause(context.table, context.landing_pad, static_cast<Header*>(thrown)->type);
    return 0;
}

void* __cxa_allocate_exception(size_t size) noexcept {
    auto* header = static_cast<Header*>(malloc(sizeof(Header) + size));
    if (!header) abort();
    return header + 1;
}

void __cxa_free_exception(void* object) noexcept {
    free(static_cast<Header*>(object) - 1);
}

void __cxa_throw(void* object, std::type_info* type, void* (*destroy)(void*)) {
    Header* header = static_cast<Header*>(object) - 1;
    *header = {type, destroy, nullptr};
    __builtin_wasm_throw(0, header);
}

void* __cxa_begin_catch(void* thrown) noexcept {
    auto* header = static_cast<Header*>(thrown);
    header->outer = innermost_caught;
    innermost_caught = header;
    return header + 1;
}

void __cxa_end_catch() {
    Header* header = innermost_caught;
    innermost_caught = header->outer;
    if (header->destroy) header->destroy(header + 1);
    free(header);
}

// Luau reads the clock only to pace its collector, which also goes by what has been allocated.
long long clock() {
    return 0;
}

// The C library would import these from WASI, which a page does not have. Nothing that scripts can reach calls them.
constexpr int NOT_SUPPORTED = 52;
#define REFUSE(name, ...) \
    int __imported_wasi_snapshot_preview1_##name(__VA_ARGS__) { return NOT_SUPPORTED; }
REFUSE(clock_time_get, int, long long, int)
REFUSE(fd_close, int)
REFUSE(fd_fdstat_get, int, int)
REFUSE(fd_seek, int, long long, int, int)
REFUSE(fd_write, int, int, int, int)
}
