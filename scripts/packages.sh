# Sourced by the other scripts: finds the repository and installs missing system packages.
# It writes only to standard error, so a script's last line of output stays its own.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's names for what each job needs.
build_packages=(gcc libc6-dev)
gamepad_packages=(pkg-config libudev-dev)
physics_packages=(g++ make cmake libclang-dev)
audio_packages=(pkg-config libasound2-dev)
gpu_packages=(libvulkan1 mesa-vulkan-drivers)
window_packages=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
test_packages=(xvfb xdotool procps iproute2 fonts-wqy-microhei)

if ! command -v cargo >/dev/null; then
    echo "cargo is not on PATH: install Rust from https://rustup.rs" >&2
    exit 1
fi

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Installs whichever of the named packages are missing, or names them if it may not. It never
# fails: the machine may have equivalents, such as another Vulkan driver.
need_packages() {
    [[ $(uname -s) == Linux ]] || return 0
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This needs your distribution's equivalents of these Debian packages: $*" >&2
        return 0
    fi

    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if [[ $(id -u) != 0 ]]; then
        apt=(sudo -n "${apt[@]}")
    fi
    if [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null; then
        echo "Installing ${missing[*]}" >&2
        # One unreachable source fails the update, yet the others may have all that is needed.
        "${apt[@]}" update >&2 </dev/null || true
        "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null && return 0
    fi
    echo "Some system packages are missing. If the next step fails, run:" >&2
    echo "    sudo apt-get install ${missing[*]}" >&2
}

# Adds the standard library of another system, if it is missing.
need_target() {
    [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1" >&2
}
