# Sourced by the scripts that build for other systems: finds or makes a target's standard library.
source "$(dirname -- "${BASH_SOURCE[0]}")/packages.sh"
cross=$(realpath -m -- "${CARGO_TARGET_DIR:-$root/target}/cross")

# Prints the folder of the standard library's source.
std_source() {
    local version path=lib/rustlib/src/rust/library
    version=$(rustc --version | cut -d' ' -f2)
    for prefix in "$(rustc --print sysroot)" "$cross/source-$version"; do
        [[ -d $prefix/$path ]] && echo "$prefix/$path" && return
    done
    if rustup component add rust-src >/dev/null 2>&1; then
        echo "$(rustc --print sysroot)/$path"
    elif micromamba create --yes --quiet --no-deps --prefix "$prefix" --channel conda-forge "rust-src=$version" >&2; then
        echo "$prefix/$path"
    else
        echo "Neither rustup nor micromamba could fetch the standard library or its source" >&2
        return 1
    fi
}

# Lets Cargo build for a target. Where rustup cannot add it, the library is built once from its source.
need_std() {
    local target=$1 source sysroot
    sysroot=$cross/sysroot-$(rustc --version | cut -d' ' -f2)
    local libraries=$sysroot/lib/rustlib/$target/lib
    [[ -d $(rustc --print target-libdir --target "$target") ]] && return
    if [[ ! -d $libraries ]]; then
        rustup target add "$target" >/dev/null 2>&1 && return
        source=$(std_source)
        RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zforce-unstable-if-unmarked cargo build --quiet --release --target "$target" \
            --manifest-path "$source/sysroot/Cargo.toml" --features backtrace,panic-unwind --target-dir "$cross/std"
        mkdir -p "$libraries.new"
        cp "$cross/std/$target"/release/deps/*.{rlib,rmeta} "$libraries.new"
        mv "$libraries.new" "$libraries"
    fi
    local name=${target//-/_}
    export "CARGO_TARGET_${name^^}_RUSTFLAGS=--sysroot=$sysroot"
}
