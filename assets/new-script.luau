local NewScript = {
    -- These appear in the Inspector.
    properties = {
        speed = 1.0,
    },
}

function NewScript:onStart()
end

function NewScript:onUpdate(dt: number)
end

return NewScript
